// Runs after page.js. It reports what a page says and what its fields hold, from which a step's outcome is judged.
(() => {
  const MOST_LINES = 1500, MOST_FIELDS = 300, MOST_APPEARED = 200, LINE_LENGTH = 300, VALUE_LENGTH = 20000;
  // What is gone sooner is a sign of progress, and no message.
  const SCAN_MS = 50, READABLE_MS = 700, MARKED_LEVELS = 4;
  const ERROR = /error|invalid|danger|fail|negative|critical/i, SUCCESS = /success|positive/i;
  const NOTICE = /alert|flash|toast|snack|notice|messagelist|warning/i;
  const LIVE = "[role=alert], [role=status], [role=alertdialog], [aria-live=polite], [aria-live=assertive], output";
  const CONTROLS = "a[href], button, label, summary, nav, menu, [role=button], [role=menu], [role=tab], [role=option]";
  const ROWS = "tr, li, dd, dt, [role=row], [role=listitem], article + article, article:has(+ article)";
  const DROPDOWNS = "[role=listbox], [class*=dropdown i], [class*=suggest i], [class*=autocomplete i]";
  const TYPED = "textarea, input:not([type=hidden], [type=checkbox], [type=radio], [type=button], [type=submit])";

  const page = window[Symbol.for("autoclawd")];
  const { childrenOf, isCard, isField, isSecret, isShown, later, matches, nameOf, parentOf, roleOf, rootOf, watchers } =
    page.parts;
  const appeared = [], changed = new Set(), colours = new Map();
  let tookPassword = false;

  // A canvas reads every notation for a colour.
  function kindOfColour(colour) {
    if (!colours.has(colour)) {
      const pen = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
      pen.fillStyle = colour;
      pen.fillRect(0, 0, 1, 1);
      const [red, green, blue] = pen.getImageData(0, 0, 1, 1).data, redness = red - Math.max(green, blue);
      const isRed = redness > 40 && Math.abs(green - blue) < redness * 0.4;
      colours.set(colour, isRed ? "error" : green - red > 40 && green - blue > 15 ? "success" : null);
    }
    return colours.get(colour);
  }

  // The nearest element that its role or its classes set apart as a message, and as which kind.
  function markOf(element) {
    let found = null;
    for (let level = 0; element && element !== document.body && level < MARKED_LEVELS; level++) {
      const names = `${element.getAttribute("class")} ${element.getAttribute("data-type")}`;
      // A row of a form is marked when its field is wrong, but its label and its help are no messages.
      if (element.querySelector(TYPED)) break;
      const kind = ERROR.test(names) ? "error" : SUCCESS.test(names) ? "success" : null;
      if (kind || NOTICE.test(names) || matches(element, LIVE)) {
        found = { kind: found?.kind ?? kind, element };
      }
      element = parentOf(element);
    }
    return found;
  }

  function kindOf(element) {
    const mark = markOf(element), row = element.closest(ROWS);
    // A red "Overdue" in a table is data, and so is a whole list that is read out when it changes.
    const isAmongData = row?.parentElement?.childElementCount > 5 || matches(row, "tr");
    const isMarkedList = mark && (mark.element.contains(row) ? !isAmongData : matches(mark.element, "[role=alert]"));
    if (row && !isMarkedList && !row.querySelector(TYPED)) return "other";
    if (element.closest(CONTROLS) && !(mark && matches(element.closest(CONTROLS), "label"))) return "other";
    if (mark?.kind) return mark.kind;
    if (!mark && element.closest("h1, h2, h3, h4, h5, h6, legend, [role=heading]")) return "heading";
    const isBox = getComputedStyle(element).color === "rgb(255, 255, 255)";
    const fill = isBox && kindOfColour(getComputedStyle(mark?.element ?? element).backgroundColor);
    return fill || kindOfColour(getComputedStyle(element).color) || (mark ? "notice" : plainKindOf(element));
  }

  // What a list of suggestions offers is data, even where the page does not call it a list.
  function plainKindOf(element) {
    for (let list = element.closest(DROPDOWNS); list; list = list.parentElement?.closest(DROPDOWNS)) {
      if (getComputedStyle(list).position === "absolute") return "other";
    }
    return "prose";
  }

  // Text that runs on is one line. Its kind is that of its longest piece, unless a piece is an error.
  function linesIn(root) {
    const lines = [];
    let pieces = [];
    function endLine() {
      const text = pieces.map((piece) => piece.data).join("").replace(/[\s\u200b]+/g, " ").trim();
      const worded = pieces.filter((piece) => /\p{L}/u.test(piece.data)).sort((a, b) => b.length - a.length);
      const kinds = worded.slice(0, 5).map((piece) => kindOf(parentOf(piece))).filter((kind) => kind !== "other");
      const kind = kinds.includes("error") ? "error" : kinds[0] ?? "other";
      if (text) lines.push({ kind, text: text.slice(0, LINE_LENGTH).toWellFormed() });
      pieces = [];
    }
    function walk(node) {
      if (node.nodeType === Node.TEXT_NODE) return pieces.push(node);
      if (node.nodeType !== Node.ELEMENT_NODE || lines.length >= MOST_LINES) return;
      if (isField(node) || matches(node, "script, style, noscript, svg")) return;
      const { display, visibility } = getComputedStyle(node);
      if (display === "none" || visibility === "hidden") return;
      const isApart = !/^(inline|contents)$/.test(display) || matches(node, `br, ${LIVE}`) || markedItself(node);
      if (isApart) endLine();
      for (const child of childrenOf(node)) walk(child);
      if (isApart) endLine();
    }
    if (root?.isConnected && (root.checkVisibility() || getComputedStyle(root).display === "contents")) walk(root);
    endLine();
    return lines;
  }

  function markedItself(element) {
    const names = element.getAttribute("class");
    return names && [ERROR, SUCCESS, NOTICE].some((pattern) => pattern.test(names));
  }

  function blockOf(node) {
    let element = node.nodeType === Node.ELEMENT_NODE ? node : node.host ?? parentOf(node);
    while (element && parentOf(element) && getComputedStyle(element).display === "inline") element = parentOf(element);
    return element;
  }

  // A toast may come and go between two looks at the page.
  function scan() {
    const blocks = new Set([...changed].filter((node) => node.isConnected).map(blockOf));
    changed.clear();
    for (const block of blocks) {
      const fresh = linesIn(block).filter(({ kind }) => kind !== "other").slice(0, 10);
      const noted = fresh.map((line) => ({ ...line, at: Date.now() / 1000, is_readable: false }));
      if (!noted.length) continue;
      appeared.push(...noted);
      later(() => {
        const still = new Set(linesIn(block).map(({ text }) => text));
        for (const line of noted) line.is_readable = still.has(line.text);
      }, READABLE_MS);
    }
    appeared.splice(0, appeared.length - MOST_APPEARED);
  }

  // Only a page that is being taught or replayed is looked at, and so only that pays for this.
  function noteChanges(changes) {
    const wasIdle = !changed.size;
    for (const { type, target, addedNodes } of changes) {
      const isToggled = type === "attributes" && target.childElementCount < 5 && target.textContent.length < LINE_LENGTH;
      for (const node of type === "characterData" || isToggled ? [target] : addedNodes) {
        if (changed.size < 30) changed.add(node);
      }
    }
    if (wasIdle && changed.size) later(scan, SCAN_MS);
  }

  function* fieldsIn(root) {
    for (const element of root.querySelectorAll("*")) {
      if (isField(element) && roleOf(element) && roleOf(element) !== "button" && isShown(element)) yield element;
      if (rootOf(element)) yield* fieldsIn(rootOf(element));
    }
  }

  function describeField(field) {
    const role = roleOf(field), isRich = !matches(field, "input, textarea, select");
    const value = isRich ? field.innerText
      : role === "list" ? field.selectedOptions[0]?.label ?? ""
      : /checkbox|radio/.test(field.type) ? (field.checked ? "on" : "") : field.value;
    return { role, name: nameOf(field, role), value: value.trim().slice(0, VALUE_LENGTH).toWellFormed(), is_rich: isRich };
  }

  addEventListener("input", (event) => { tookPassword ||= isSecret(event.composedPath()[0]); }, true);

  Object.assign(page, {
    snapshot() {
      watchers.add(noteChanges);
      const fields = [...fieldsIn(document)];
      return {
        opened_at: performance.timeOrigin,
        lines: linesIn(document.body),
        appeared,
        fields: fields.filter((field) => !isSecret(field)).slice(0, MOST_FIELDS).map(describeField),
        asks_password: fields.some((field) => isSecret(field) && !isCard(field)),
      };
    },
    // Whether the site keeps anything here by which it could know its visitor. Cookies are asked of the browser.
    async remembers() {
      if (origin === "null") return tookPassword;
      return tookPassword || localStorage.length + sessionStorage.length + (await indexedDB.databases()).length > 0;
    },
  });
})();
