"""A custom action type. This one definition has it checked, run and taught to the model."""

import tempfile

from tagfeed import bolt


def show(action: bolt.Action, job: bolt.Job) -> None:
    url = action.attr("url") or ""
    if not url.startswith("http://localhost:"):
        raise bolt.ActionError("only the app's own pages can be shown")
    job.print(f"preview {url}")  # An app would send this to its preview pane.


bolt.register(
    bolt.ActionType(
        "browser",
        show,
        prompt="Shows the user a page of the running app. It has no body.",
        required={"url": "http://localhost:5173/"},
    )
)

REPLY = """<boltArtifact id="preview" title="Preview">
<boltAction type="browser" url="http://localhost:5173/about"/>
</boltArtifact>"""

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, bolt.Workspace(folder) as workspace:
        for result in workspace.apply(REPLY):
            print(result.status, result.output)
