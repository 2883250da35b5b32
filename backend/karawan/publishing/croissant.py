"""Croissant 1.0 metadata, whose records are the manifest's lines."""

import json

from karawan.publishing import citing
from karawan.publishing.manifest import FIELD_TYPES, About, File

_TYPES = {str: "sc:Text", int: "sc:Integer", float: "sc:Float", bool: "sc:Boolean"}

# The standard context. Loaders warn of any term that it lacks, used or not.
_CROISSANT_TERMS = """
    citeAs column equivalentProperty extract field fileObject fileProperty fileSet format includes
    isLiveDataset jsonPath key md5 parentField path recordSet references regex repeated replace samplingRate
    separator source subField transform
"""
_CONTEXT = {
    "@language": "en",
    "@vocab": "https://schema.org/",
    "sc": "https://schema.org/",
    "cr": "http://mlcommons.org/croissant/",
    "rai": "http://mlcommons.org/croissant/RAI/",
    "dct": "http://purl.org/dc/terms/",
    "conformsTo": "dct:conformsTo",
    "data": {"@id": "cr:data", "@type": "@json"},
    "dataType": {"@id": "cr:dataType", "@type": "@vocab"},
    "examples": {"@id": "cr:examples", "@type": "@json"},
    **{term: f"cr:{term}" for term in _CROISSANT_TERMS.split()},
}


def describe(about: About, manifest: File) -> File:
    fields = [
        {
            "@type": "cr:Field",
            "@id": f"recordings/{name}",
            "dataType": _TYPES[kind],
            "source": {"fileObject": {"@id": manifest.name}, "extract": {"column": name}},
        }
        for name, kind in FIELD_TYPES.items()
    ]
    dataset = {
        "@context": _CONTEXT,
        "@type": "sc:Dataset",
        "conformsTo": "http://mlcommons.org/croissant/1.0",
        "name": about.title,
        "description": "Read Arabic speech with its transcripts, in speaker-disjoint splits.",
        "version": about.version,
        "datePublished": about.published.isoformat(),
        "inLanguage": "ar",
        "license": f"https://spdx.org/licenses/{about.licence}.html",
        "creator": {"@type": "sc:Organization", "name": about.publisher},
        "citeAs": citing.bibtex(
            about.title, about.publisher, about.version, about.revision, about.published.year
        ),
        "distribution": [
            {
                "@type": "cr:FileObject",
                "@id": manifest.name,
                "contentUrl": manifest.name,
                "encodingFormat": "application/jsonlines",
                "sha256": manifest.sha256,
            }
        ],
        "recordSet": [
            {"@type": "cr:RecordSet", "@id": "recordings", "key": {"@id": "recordings/id"}, "field": fields}
        ],
    }
    return File.of("croissant.json", json.dumps(dataset, ensure_ascii=False, indent=2) + "\n")
