"""The tags of bolt.new's artifact protocol."""

from tagfeed._dialects.angle import AngleDialect, Tag, tags

QUICK_ACTION = "bolt-quick-action"
# These are known so that a draft inside them is not acted on.
REASONING = (
    *("think", "thinking", "reasoning", "thought", "thoughts", "scratchpad", "antThinking"),
    *("seed:think", "mm:think"),
)


def dialect(artifact: str = "boltArtifact", action: str = "boltAction") -> AngleDialect:
    """Build the bolt dialect, with other names for its two main tags if a fork renamed them."""
    reasoning = [Tag(name, body="reasoning") for name in REASONING]
    action_tag = Tag(action, needs_attrs=True, identity="filePath")
    return tags(
        Tag(artifact, children=[action_tag, *reasoning], needs_attrs=True),
        Tag("bolt-quick-actions", children=[QUICK_ACTION]),
        *reasoning,
        fences_hide_tags=False,  # Models fence artifacts that they mean.
    )


def names_in(dialect: object) -> tuple[str, str]:
    """Return what a bolt dialect calls its artifacts and its actions."""
    if not isinstance(dialect, AngleDialect) or not dialect.tags[0].children:
        raise TypeError(f"the dialect must be BOLT or bolt.dialect(...), not {dialect!r}")
    return dialect.tags[0].name, dialect.tags[0].children[0].name


BOLT = dialect()
