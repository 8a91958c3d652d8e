// Runs after page.js. It reports a page's values and tables, and decides nothing.
(() => {
  const LABEL_LENGTH = 60, MOST_COLUMNS = 200, MOST_VALUES = 5000;
  const TABLES = "table, [role=table], [role=grid], [role=treegrid]", LISTS = "ul, ol, [role=list]";
  const CELLS = "td, th, [role=cell], [role=gridcell], [role=columnheader], [role=rowheader]";
  const HEADINGS = "h1, h2, h3, h4, h5, h6, legend, [role=heading]";
  const PAGERS = "[class*=pagina i], [class*=pager i], [class*=paging i], [aria-label*=pagina i]";
  const page = window[Symbol.for("autoclawd")];
  const { childrenOf, deepAt, isSecret, keyOf, matches, nameOf, parentOf, rootOf } = page.parts;

  const isThere = (element) => element.checkVisibility({ visibilityProperty: true });
  const tidy = (text) => text.replace(/[^\S\n]+|\0/g, " ").replace(/ ?\n\s*/g, "\n").trim().toWellFormed();
  const inOneLine = (text) => text.replaceAll("\n", " ");

  function* all(selector, root = document) {
    for (const element of root.querySelectorAll("*")) {
      if (matches(element, selector) && isThere(element)) yield element;
      if (rootOf(element)) yield* all(selector, rootOf(element));
    }
  }

  // Not innerText, which has no fields in it, and has the capitals that a style adds.
  function written(node) {
    if (node.nodeType === Node.TEXT_NODE) return node.data.replace(/\s+/g, " ");
    if (node.nodeType !== Node.ELEMENT_NODE || matches(node, "script, style, noscript")) return "";
    const style = getComputedStyle(node);
    if (style.display === "none" || style.visibility === "hidden" || isSecret(node)) return "";
    if (matches(node, "[type=checkbox], [type=radio]")) return node.checked ? " yes " : " no ";
    if (matches(node, "select")) return [...node.selectedOptions].map((option) => option.label).join(", ");
    if (matches(node, "input, textarea")) return node.value;
    const inside = node.alt ?? [...childrenOf(node)].map(written).join("");
    return style.display.startsWith("inline") && !matches(node, "br") ? inside : `\n${inside}\n`;
  }

  const textOf = (node) => tidy(written(node));

  // What an element looks like, for when no words name it. An id or a class with digits may be made up on each visit.
  function markOf(element) {
    const lasting = (name) => name && !/\d/.test(name);
    const own = (each) => [each.localName, ...[each.id, ...each.classList].filter(lasting)].join(".");
    return [parentOf(element), element].filter(Boolean).map(own).join(" ").slice(0, 300).toWellFormed();
  }

  function describeValue(element) {
    const text = textOf(element), value = { tag: element.localName, mark: markOf(element), text };
    const own = matches(element, "input, select, textarea") ? nameOf(element, "textbox") : element.ariaLabel;
    if (own) return { ...value, label: own.replace(/\s*:$/, ""), is_labelled: true };
    const [, before, after] = /^([^:\d\n]{1,40}?)\s*:(?:\s+|$)([^]*)/.exec(text) ?? [];
    if (before) return { ...value, label: before, is_labelled: true, text: after };
    for (let level = 0, node = element; node && level < 3; level++, node = parentOf(node)) {
      for (let other = node.previousSibling; other; other = other.previousSibling) {
        const words = inOneLine(textOf(other));
        if (!words) continue;
        if (words.length > LABEL_LENGTH) return value;
        const is_labelled = words.endsWith(":") || /^(dt|th|label)$/.test(other.localName);
        return { ...value, label: words.replace(/\s*:$/, ""), is_labelled };
      }
    }
    return value;
  }

  const isList = (element) => !matches(element, TABLES);
  const isHeader = (row) => row.closest("thead") || cellsOf(row).every((cell) =>
    matches(cell, "th, [role=columnheader]") || !textOf(cell));
  const cellsOf = (row) => [...row.querySelectorAll(CELLS)]
    .filter((cell) => cell.closest("tr, [role=row]") === row && isThere(cell));

  // A cell that spans several places stands in each of them.
  function gridOf(rows) {
    const grid = rows.map(() => []);
    rows.forEach((row, down) => {
      let across = 0;
      for (const cell of cellsOf(row)) {
        while (grid[down][across]) across++;
        const end = Math.min(across + (cell.colSpan || 1), MOST_COLUMNS);
        for (const line of grid.slice(down, down + (cell.rowSpan || 1))) {
          for (let place = across; place < end; place++) line[place] = cell;
        }
        across = end;
      }
    });
    return grid;
  }

  // Its headings, and its cells by row. A box for ticking rows, a footer and a row of one wide cell are not its data.
  function layoutOf(table) {
    if (isList(table)) return { columns: [""], body: [...table.children].filter(isThere).map((item) => [item]) };
    const rows = [...table.querySelectorAll("tr, [role=row]")]
      .filter((row) => row.closest(TABLES) === table && isThere(row) && !row.closest("tfoot"));
    const grid = gridOf(rows), firstOfBody = rows.findIndex((row) => !isHeader(row));
    const head = grid.slice(0, firstOfBody < 0 ? rows.length : firstOfBody);
    const body = grid.slice(head.length).filter((line) => line.length === 1 || new Set(line).size > 1);
    const width = grid.reduce((most, line) => Math.max(most, line.length), 0);
    const isBox = (cell) => cell?.querySelector("[type=checkbox], [type=radio]") && !cell.textContent.trim();
    const headings = Array.from({ length: width }, (_, place) => {
      const cells = new Set(head.map((line) => line[place]).filter((cell) => cell?.textContent.trim()));
      return inOneLine([...cells].map(textOf).join(" ")).trim();
    });
    const hasData = (place) => body.some((line) => line[place] && !isBox(line[place]) && textOf(line[place]));
    const kept = [...headings.keys()].filter((place) => headings[place] || hasData(place));
    return { columns: kept.map((place) => headings[place]), body: body.map((line) => kept.map((place) => line[place])) };
  }

  function titleOf(table) {
    const own = table.caption ? textOf(table.caption) : table.ariaLabel;
    const isBefore = (heading) => heading.compareDocumentPosition(table) & Node.DOCUMENT_POSITION_FOLLOWING;
    const heading = [...table.getRootNode().querySelectorAll(HEADINGS)].filter(isThere).findLast(isBefore);
    return inOneLine(own || (heading ? textOf(heading) : "")).slice(0, LABEL_LENGTH).toWellFormed();
  }

  function describeTable(table) {
    const { columns, body } = layoutOf(table);
    return {
      key: keyOf(table), columns, title: titleOf(table), mark: markOf(table), is_list: isList(table),
      rows: body.map((line) => line.map((cell) => cell ? textOf(cell) : "")),
      // A grid that draws only the rows in sight says how many it has.
      rows_out_of_sight: Math.max(0, table.ariaRowCount - table.querySelectorAll("tr, [role=row]").length),
    };
  }

  function nextPageIn(outer, number) {
    const isUsable = (each) => !each.closest(":disabled, [aria-disabled=true], .disabled, form[method=post] button");
    const controls = [...all("a, button, [role=button], [role=link]", outer)].filter(isUsable);
    const name = (each) => each.ariaLabel || each.title || textOf(each), isInPager = (each) => each.closest(PAGERS);
    return controls.find((each) => isInPager(each) && textOf(each) === String(number))
      ?? controls.find((each) => /\bnext page\b/i.test(name(each)))
      ?? controls.find((each) => isInPager(each) && (each.rel === "next" || /^next\b|^[›>]$/i.test(name(each))));
  }

  Object.assign(page, {
    valueAt(x, y) {
      const element = deepAt(x, y);
      if (!element || matches(element, "html, body") || isSecret(element)) return null;
      return describeValue(element);
    },
    // Of an element and one inside it that have the same label, only the inner one.
    values(tag) {
      const found = [...all(CSS.escape(tag))].filter((each) => !isSecret(each)).slice(0, MOST_VALUES);
      const described = new Map(found.map((each) => [each, describeValue(each)]));
      const wraps = (outer, { label }) => label
        && [...outer.querySelectorAll(CSS.escape(tag))].some((inner) => described.get(inner)?.label === label);
      return [...described].filter(([each, value]) => !wraps(each, value)).map(([, value]) => value);
    },
    tableAt(x, y) {
      const element = deepAt(x, y), table = element?.closest(TABLES) ?? element?.closest(LISTS);
      if (!table) return null;
      const isPointed = (cell) => cell?.contains(element), { body } = layoutOf(table);
      const row = body.findIndex((line) => line.some(isPointed));
      return { ...describeTable(table), pointed: row < 0 ? null : [row, body[row].findIndex(isPointed)] };
    },
    tables: (areLists) => [...all(areLists ? LISTS : TABLES)].map(describeTable),
    // The control that turns this table to the page of this number. One that is nearer to another table is that one's.
    nextPage(key, number) {
      const table = page.element(key);
      for (let outer = table && parentOf(table); outer; outer = parentOf(outer)) {
        const control = nextPageIn(outer, number);
        const isBetween = (other) => !other.contains(table) && !table.contains(other)
          && other.compareDocumentPosition(table) !== other.compareDocumentPosition(control);
        if (control) return [...all(TABLES, outer)].some(isBetween) ? null : keyOf(control);
      }
      return null;
    },
  });
})();
