from karawan.releases.labels import Labels

__all__ = ["Labels"]
