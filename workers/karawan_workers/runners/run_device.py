# /// script
# requires-python = ">=3.11"
# dependencies = ["torch>=2.13"]
# ///
"""Say which kind of device the runners would use here."""

import json

import devices

if __name__ == "__main__":
    print(json.dumps({"device": devices.choose(kind=None, memory_gb=None).kind}))
