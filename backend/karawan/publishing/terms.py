"""What a researcher agrees to. The request form and every datasheet carry these words."""

from karawan.errors import N_

TERMS = (
    N_("Do not try to identify a speaker, or to link a voice to a person or to other recordings of them."),
    N_("Do not use the data for surveillance, or to track, profile or harm anyone."),
    N_("Do not clone or synthesise a voice unless the manifest says that its speaker allows it."),
    N_("Keep to the release's licence, and do not pass the data on. Others can ask for their own access."),
    N_("When told that a speaker has withdrawn, remove their recordings from every copy that you hold."),
)
