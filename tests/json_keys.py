"""The structure of a JSON document, without its values."""

import json


def key_paths(document):
    def paths(value, above):
        yield above
        if isinstance(value, dict | list):
            for key, part in value.items() if isinstance(value, dict) else enumerate(value):
                yield from paths(part, (*above, key))

    return set(paths(json.loads(document), ()))
