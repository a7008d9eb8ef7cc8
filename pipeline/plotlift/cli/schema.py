"""`plotlift schema`."""

import click


@click.command()
def schema() -> None:
    """Print the JSON schema of a hints file."""
    import json

    from plotlift.hints import schema as hints_schema

    click.echo(json.dumps(hints_schema(), indent=2))
