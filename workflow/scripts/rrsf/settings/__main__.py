"""Prints the JSON schema of the configuration, for editors and the Snakemake Workflow Catalog."""

import yaml

from rrsf.settings.schema import Settings

schema = {"$schema": "https://json-schema.org/draft/2020-12/schema"} | Settings.model_json_schema()
print("# Written by `make schema` from rrsf.settings.")
print(yaml.safe_dump(schema, sort_keys=False, width=100, default_flow_style=None), end="")
