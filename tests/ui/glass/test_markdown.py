import re

from autoclawd.ui.glass.markdown import as_html


def test_a_models_markdown_loads_nothing_and_links_only_to_the_web():
    html = as_html(
        '**Bold** <img src="http://a.test/1"> ![fern](http://a.test/2?a="b) ![key](file:///key) [run](javascript:go)'
        " <file:///key> [near](/key)\n\n<style>@import 'http://a.test/3';</style>\n\n```html\n<pre><img>\n```"
    )
    assert set(re.findall(r"<(\w+)", html)) == {"p", "strong", "a", "table", "tr", "td", "pre", "code"}
    assert re.findall(r'<a href="(.*?)">', html) == ["http://a.test/2?a=%22b"]
