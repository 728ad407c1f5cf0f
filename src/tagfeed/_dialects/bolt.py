"""The tags of bolt.new's artifact protocol."""

from tagfeed._dialects.angle import AngleDialect, Tag, tags

QUICK_ACTION = "bolt-quick-action"
THINK = "think"


def dialect(artifact: str = "boltArtifact", action: str = "boltAction") -> AngleDialect:
    """Build the bolt dialect, with other names for its two main tags if a fork renamed them."""
    action_tag = Tag(action, needs_attrs=True, identity="filePath")
    return tags(
        Tag(artifact, children=[action_tag], needs_attrs=True),
        Tag("bolt-quick-actions", children=[QUICK_ACTION]),
        THINK,  # So that a draft inside reasoning is not acted on.
        fences_hide_tags=False,  # Models fence artifacts that they mean.
    )


BOLT = dialect()
