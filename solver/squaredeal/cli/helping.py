"""Lays out the help: options and commands in groups, with the common ones first."""

from collections.abc import Mapping, Sequence

import click


class RuleOption(click.Option):
    heading = "The puzzle's rules"


class MethodOption(click.Option):
    heading = "Method (none of these changes an answer)"


class Command(click.Command):
    def format_options(self, context: click.Context, formatter: click.HelpFormatter) -> None:
        for heading in ("Options", RuleOption.heading, MethodOption.heading):
            own = [
                each for each in self.get_params(context) if getattr(each, "heading", "Options") == heading
            ]
            options = (each for each in own if isinstance(each, click.Option))
            if records := [record for each in options if (record := each.get_help_record(context))]:
                with formatter.section(heading):
                    formatter.write_dl(records)


def list_commands(groups: Mapping[str, Sequence[click.Command]], formatter: click.HelpFormatter) -> None:
    """Write each command with the whole of its first paragraph, which click would cut short."""
    width = max(len(command.name or "") for commands in groups.values() for command in commands)
    for heading, commands in groups.items():
        with formatter.section(heading):
            formatter.write_dl(
                [(f"{each.name:<{width}}", (each.help or "").partition("\n\n")[0]) for each in commands]
            )


@click.command("help", epilog="\b\nExamples:\n  squaredeal help count")
@click.argument("name", metavar="[COMMAND]", required=False)
@click.pass_context
def help_command(context: click.Context, name: str | None) -> None:
    """Show this list, or the options of one command."""
    root = context.find_root()
    if name is not None:
        assert isinstance(root.command, click.Group)
        command = root.command.resolve_command(root, [name])[1]
        assert command is not None
        root = click.Context(command, root, name)
    click.echo(root.get_help())
