"""A body is repaired only on evidence."""

import html

import pytest
from support import ROOT, action, artifact

from tagfeed import bolt

DIFF = "@@ .. @@\n a\n-b\n+c\n"


def only(body, path, kind="file", **options):
    (result,) = bolt.actions(artifact(action(body, kind, path)), **options)
    return result


@pytest.mark.parametrize(
    ("path", "content"),
    [
        ("a", " x "),
        ("a", "\u3000a\xa0"),
        ("a.txt", "    Title\n\nText  "),
        ("a.txt", "  /\\\n /  \\"),
        ("a.yml", "  - a\n  - b"),
        ("a.js", "  // first\nlet a;"),
        ("a.py", "  # first\na = 1"),
        ("a.tsv", "\tA\tB\n\t1\t\n\t\t"),
        ("a.bat", "@echo off\r\necho hi\r"),
        ("a", "```\na\n```\nb\n```\nc\n```"),
        ("a.md", "```sh\nls\n```"),
        ("a.md", "```\nls\n```"),
        ("a.md", "```md\n# A\n```\n\nand\n\n```md\n# B\n```"),
        ("a.md", "Use it:\n\n```js\na();\n```"),
        ("a.py", 'A = """\n```\nb\n```\n"""'),
        ("Makefile", "# ```\nall:"),
        ("a", "<![CDATA[a]]><![CDATA[b]]>"),
        ("a", "<command>a</command>"),
        ("a.xml", "<content>\n<a/>\n</content>"),
        ("a.html", "<code>a</code>"),
        ("a.str", "<content>a</content>"),
        ("nav.html", "  <nav>\n  </nav>"),
        ("a.vue", "<template>\n<a/>\n</template>"),
        ("footer.php", "</div>\n</body>\n</html>"),
        ("footer", "</div>"),
        ("a.js", "a(); // up to </content>"),
        ("a.jsx", "export default () =>\n<main>\n</main>"),
        ("a", "a &amp; b &gt; c"),
        ("a.MD", "&lt;"),
        ("a.txt", "Write &lt;b&gt;bold&lt;/b&gt;."),
        ("a.csv", "lt,&lt;\ngt,&gt;"),
        ("a.json", '{"html": "&lt;b&gt;hi&lt;/b&gt;"}'),
        ("a.py", 'NAMES = {60: "&lt;", 34: \'&quot;\'}  # &lt; is first\n"""\n&lt;b&gt;\n"""'),
        ("a.js", "// &lt;b&gt; is bold\nexport const A = `\n&lt;b&gt;`;"),
        ("a.yml", "lt: &lt;\ngt: &gt;"),
        ("a.properties", "lt=&lt;\nquot=&quot;"),
        ("a.html", "<p>a &lt; b &amp;&amp; c</p>"),
        ("a.js", "s.replace(/&lt;/g, A).replace(/&quot;/g, B);"),
        ("a.pug", "p Write &lt;b&gt; first"),
        ("lib/LICENSE-APACHE", "     The Licence\n  Version 2"),
        ("a.yml", "help: |\n  ```\n  a\n  ```\nend: |\n  </a>"),
        ("a.xml", "<a><![CDATA[\nb\n]]>"),
        ("a.py", "a = 1  # </boltAction>"),
        ("a.patch", DIFF + " </content>"),
        ("a.js", DIFF + " </div>"),
        ("a.js", DIFF + "+</content>"),
        ("a.js", DIFF + " ```"),
        ("a.js", DIFF + "+&lt;a&gt; \n "),
        ("a.py", "     a\n-    b\n+    c"),
    ],
)
def test_an_honest_file_arrives_byte_for_byte(path, content):
    result = only(f"\n{content}\n", path)
    assert (result.content, result.complete, result.repairs) == (content + "\n", True, ())


@pytest.mark.parametrize(
    ("path", "body", "content", "repairs"),
    [
        ("a", "\r\n\r\na\nb\r\n\r\n  ", "a\nb\n", ""),
        ("a", "\n\ta\n\n\t\tb\n", "a\n\n\tb\n", "dedent"),
        ("a", "\r\n  a\r\n\r\n  b\r\n", "a\r\n\r\nb\r\n", "dedent"),
        ("a.tsv", "\n    \ta\n    \tb\n  ", "\ta\n\tb\n", "dedent"),
        ("a.py", "\n    import a\nimport b\n", "import a\nimport b\n", "dedent"),
        ("a.sh", " #!/bin/sh\nls", "#!/bin/sh\nls\n", "dedent"),
        ("a", "````\n```\na\n```\n````", "```\na\n```\n", "fence"),
        ("a", "```js\r\na\r\nb\r\n```", "a\r\nb\r\n", "fence"),
        ("a.js", "```js\na();```", "a();\n", "fence"),
        ("a.js", "a();\n```\n", "a();\n", "fence"),
        ("a.py", '```py\n"""\n```sh\nls\n```\n"""\n```', '"""\n```sh\nls\n```\n"""\n', "fence"),
        ("a.md", "```markdown\n# A\n```sh\nls\n```\n```", "# A\n```sh\nls\n```\n", "fence"),
        ("a.md", "```md\n# A\n```\nls\n```\n```", "# A\n```\nls\n```\n", "fence"),
        ("a.md", "```markdown\n# A\n", "# A\n", "fence"),
        ("a.md", f"```diff\n{DIFF} ```\n```", DIFF + " ```\n", "fence"),
        ("a.py", '```\n"""\n```\nls\n```\n"""\n```', '"""\n```\nls\n```\n"""\n', "fence"),
        ("a.js", "<![CDATA[\na();\n", "a();\n", "cdata"),
        ("a.js", "<content>\na();\n", "a();\n", "wrapper"),
        ("a.html", "<content>\n<p>a</p>\n</content>", "<p>a</p>\n", "wrapper"),
        ("a.xml", "<content>\n<?xml?>\n<a/>\n</content>", "<?xml?>\n<a/>\n", "wrapper"),
        (
            "a.js",
            '<file><parameter name="a">\n```\na();\n```\n</parameter></file>',
            "a();\n",
            "wrapper fence",
        ),
        ("a.md", "```\n# A\n\nB\n```", "# A\n\nB\n", "fence"),
        ("a.md", "# A\n```\n", "# A\n", "fence"),
        ("a.csv", '<parameter name="content">a,b\n</parameter>', "a,b\n", "wrapper"),
        ("a.go", "<path>a.go</path>\n<content>\na()\n</content>", "a()\n", "wrapper"),
        ("a.js", "<pre><code>a();</code></pre>", "a();\n", "wrapper"),
        ("a.css", "a {}\n]]>\n", "a {}\n", "wrong-closer"),
        ("app/Dockerfile", "FROM a\n</code>\n", "FROM a\n", "wrong-closer"),
        ("a.html", "<p>a</p>\n</dyad-write>\n", "<p>a</p>\n", "wrong-closer"),
        ("a.md", "# A\n</boltFile>\n", "# A\n", "wrong-closer"),
        ("a.md", "# A\n</｜DSML｜parameter>\n", "# A\n", "wrong-closer"),
        ("a", "a</content>", "a\n", "wrong-closer"),
        ("a.py", "a = 1\n</ns:parameter>\n</anything>\n", "a = 1\n", "wrong-closer"),
        (
            "a.html",
            "<p>a</p>\n</parameter>\n</function>\n</tool_call>",
            "<p>a</p>\n",
            "wrong-closer",
        ),
        ("a.js", DIFF + "</parameter>", DIFF, "wrong-closer"),
        ("a.js", "a();</boltAction>\n", "a();\n", "wrong-closer"),
        ("a.js", "<source>\nlet a;\n</source>", "let a;\n", "wrapper"),
        ("a.css", "<style>\np {\n}\n</style>", "p {\n}\n", "wrapper"),
        ("a.json", '<json>\n{"a": 1}\n</json>', '{"a": 1}\n', "wrapper"),
        ("a.py", "<python>\na = 1\n</python>", "a = 1\n", "wrapper"),
        ("a.html", "<page>\n<!DOCTYPE html>\n<p>\n</page>", "<!DOCTYPE html>\n<p>\n", "wrapper"),
        ("a.jsx", "<p>\n  Hello {name}\n</p>", "<p>\n  Hello {name}\n</p>\n", ""),
        ("a.jsx", "<ul>\n  {rows.map(row)}\n</ul>", "<ul>\n  {rows.map(row)}\n</ul>\n", ""),
        ("a.jsp", "<f:a>\n<!DOCTYPE html>\n</f:a>", "<f:a>\n<!DOCTYPE html>\n</f:a>\n", ""),
        ("a.html", "<link>\n<!DOCTYPE html>\n<p></p>", "<link>\n<!DOCTYPE html>\n<p></p>\n", ""),
        ("a", "f = () =&gt; 1", "f = () => 1\n", "entities"),
        ("a.py", "print(&quot;it&#39;s&quot;)", 'print("it\'s")\n', "entities"),
        ("a.ts", "let a: Set&lt;B&gt; = c;", "let a: Set<B> = c;\n", "entities"),
        ("a.json", "{&quot;a&quot;: 1}", '{"a": 1}\n', "entities"),
        ("package.json", '{"b": "tsc &amp;&amp; vite"}', '{"b": "tsc && vite"}\n', "entities"),
        ("a.js", "if (a &amp;&amp; b) c();", "if (a && b) c();\n", "entities"),
    ],
)
def test_a_file_is_repaired(path, body, content, repairs):
    result = only(body, path)
    assert (result.content, result.complete, " ".join(result.repairs)) == (content, True, repairs)


@pytest.mark.parametrize(
    ("body", "content"),
    [
        ("a &amp;&amp; b &lt; c", "a && b < c"),
        ("make 2&gt;&amp;1 &gt; log", "make 2>&1 > log"),
        ("echo &quot;a&quot;", 'echo "a"'),
        ("<command>ls</command>", "ls"),
        ("ls\n</parameter>", "ls"),
        ("`ls -l`", "ls -l"),
        ("`which a` `which b`", None),
        ("\n  cat <<E\n  a\n  E\n", "cat <<E\na\nE"),
        ("sed 's/</\\&lt;/' a && echo \"a &amp;&amp; b\"", None),
        ("cat <<E > a.html\na &lt; b\nE", None),
        ("echo '</content>'", None),
    ],
)
def test_commands(body, content):
    assert only(body, None, "shell").content == (content or body)


@pytest.mark.parametrize("path", ["a.js", "a.py", "a.html", "a.yml", "a.sh", ".env.local"])
@pytest.mark.parametrize(
    ("before", "after"), [("", "\nThat is it."), ("Here:\n", ""), ("A\n", "\nB")]
)
def test_a_fenced_block_with_talk_round_it_is_no_file(path, before, after):
    assert not only(f"{before}```\na\n```{after}", path).complete


@pytest.mark.parametrize("body", ["...", "\n// ... existing code ...\n"])
def test_a_body_that_is_only_a_stand_in_is_incomplete(body):
    assert "stands in" in only(body, "a.js").reason


def test_verbatim_drops_only_the_line_break_after_the_tag():
    body = "\n  ```\n  &lt;\n  ```\n"
    assert only("\r\n" + body, "a.js", verbatim=True).content == body


def test_this_projects_files_arrive_whole_plain_escaped_or_fenced():
    for file in sorted((ROOT / "src").rglob("*.py"))[::4]:
        text = file.read_text("utf-8")
        for body in (text, html.escape(text), f"```python\n{text}```"):
            if "```" not in text or body is text:
                assert only(f"\n{body}", file.name).content == text, file


@pytest.mark.parametrize("token", ["<|im_end|>", "<｜end▁of▁sentence｜>"])
def test_a_templates_end_token_is_dropped_from_code_and_kept_in_a_template(token):
    for path, content in [("a.py", "x = 1\n"), ("a.txt", f"x = 1\n{token}\n")]:
        (found,) = bolt.actions(artifact(action(f"\nx = 1\n{token}\n", path=path)))
        assert (found.complete, found.content) == (True, content)


@pytest.mark.parametrize("letter", ["a", "é", "界", "🚀"])
def test_each_entity_is_decoded_once_in_any_script(letter):
    code = f"if (a < b && c > d) say(\"{letter}&lt;&\", '&amp;');\n" * 3 + "a &"
    assert only(html.escape(code), "a.js").content == code + "\n"
