// Runs in every frame before the page's own scripts. It describes elements as a person would, and decides nothing.
(() => {
  const NAME_LENGTH = 100, ROW_PIECES = 6, SCOPE_PIECES = 12, QUIET_MS = 40, LONGEST_TIMER_MS = 1500;
  // A form may be answered with a download, and its page then never leaves.
  const LEAVING_MS = 5000;
  const ROLES = new Set(`button link checkbox radio switch tab menuitem menuitemcheckbox menuitemradio option textbox
    searchbox combobox slider spinbutton treeitem`.split(/\s+/));
  const INPUT_ROLES = {
    button: "button", submit: "button", reset: "button", image: "button", file: "button", color: "button",
    checkbox: "checkbox", radio: "radio", range: "slider", number: "spinbutton", search: "searchbox",
    date: "date", time: "date", "datetime-local": "date", month: "date", week: "date",
  };
  const TAG_ROLES = { button: "button", summary: "button", select: "list", option: "option", textarea: "textbox" };
  const ROWS = "tr, li, article, [role=row], [role=listitem], [role=article]";
  const DIALOGS = "dialog, [role=dialog], [role=alertdialog]";
  const HEADINGS = "h1, h2, h3, h4, h5, h6, legend, caption, [role=heading]";
  const UNSEEN = "script, style, template, noscript, select:not([multiple]) *, input[type=hidden]";
  const PASSING = /\bago\b|^just now$/i;

  const roots = new WeakMap(), keys = new WeakMap(), elements = new Map(), passwords = new WeakSet();
  const gone = new FinalizationRegistry((key) => elements.delete(key));
  let lastKey = Math.floor(Math.random() * 1e12), changedAt = 0, leaving = null;
  const timers = new Set(), invalid = new Set(), watchers = new Set(), later = setTimeout.bind(window);

  const observer = new MutationObserver((changes) => {
    changedAt = performance.now();
    for (const change of changes) if (change.oldValue === "password") passwords.add(change.target);
    for (const watcher of watchers) watcher(changes);
  });
  const observe = (root) =>
    observer.observe(root, { subtree: true, childList: true, characterData: true, attributeOldValue: true });
  // A browser draws its own lists outside the page, where no picture of it would show them.
  const lists = new CSSStyleSheet();
  lists.replaceSync("select:not([multiple], [size]), ::picker(select) { appearance: base-select !important }");
  observe(document);
  function drawInside(element) {
    const root = element?.closest("select")?.getRootNode();
    if (root && !root.adoptedStyleSheets.includes(lists)) root.adoptedStyleSheets.push(lists);
  }
  addEventListener("pointerdown", (event) => drawInside(deepAt(event.clientX, event.clientY)), true);
  addEventListener("keydown", () => drawInside(focused()), true);
  addEventListener("invalid", ({ target }) => invalid.add(target), true);
  // The browser asks for the next page only a moment later.
  addEventListener("submit", (event) => { if (event.target.method !== "dialog") leaving = event; }, true);
  navigation.addEventListener("navigate", (event) => {
    if (!event.destination.sameDocument && event.downloadRequest === null) leaving = event;
  });
  navigation.addEventListener("navigatesuccess", () => { leaving = null; });

  Element.prototype.attachShadow = new Proxy(Element.prototype.attachShadow, {
    apply(attach, host, options) {
      const root = Reflect.apply(attach, host, options);
      roots.set(host, root);
      observe(root);
      return root;
    },
  });
  // What a click or a key has put off for a moment is part of the page's answer to it.
  window.setTimeout = new Proxy(setTimeout, {
    apply(set, self, given) {
      if (window.event instanceof UIEvent && /click|key|input|mouse(up|down)/.test(event.type)) {
        if (given[1] <= LONGEST_TIMER_MS) timers.add(performance.now() + Number(given[1]));
      }
      return Reflect.apply(set, self, given);
    },
  });

  // A custom element, or a form with a field of that name, may have `matches` of its own.
  const matches = (node, selector) => node?.nodeType === Node.ELEMENT_NODE
    && Element.prototype.matches.call(node, selector);
  const rootOf = (element) => element.shadowRoot ?? roots.get(element);
  const parentOf = (node) => node.assignedSlot ?? node.parentElement ?? node.parentNode?.host ?? null;
  const tidy = (text) => (text ?? "").replace(/[\s\u200b]+/g, " ").trim().slice(0, NAME_LENGTH).trim().toWellFormed();
  const isField = (element) => matches(element, "input, textarea, select") || element.isContentEditable;

  // A rich-text editor is often a frame whose whole body can be edited.
  const isEditor = (element) => element.isContentEditable && element !== document.documentElement
    && (element === document.body || !element.parentElement?.isContentEditable);

  function childrenOf(element) {
    const slotted = element.assignedNodes?.() ?? [];
    return slotted.length ? slotted : (rootOf(element) ?? element).childNodes;
  }

  function isShown(element) {
    const { width, height } = element.getBoundingClientRect();
    return width > 1 && height > 1 && element.checkVisibility({ visibilityProperty: true });
  }

  function roleOf(element) {
    const tag = element.localName, declared = element.getAttribute("role")?.split(" ")[0];
    if (tag === "select") return "list";
    if (ROLES.has(declared)) return declared;
    if (tag === "input") return INPUT_ROLES[element.type] ?? "textbox";
    if (tag === "a" && element.hasAttribute("href")) return "link";
    if (isEditor(element)) return "textbox";
    return TAG_ROLES[tag];
  }

  function leafRoleOf(element) {
    if (matches(element, "html, body, iframe, frame, br, hr")) return undefined;
    if ([...childrenOf(element)].some((node) => node.nodeType === Node.TEXT_NODE && node.data.trim())) return "text";
    if (matches(element, "canvas, video")) return "canvas";
    const isEmpty = !element.childElementCount && !rootOf(element);
    if (!isEmpty && element.localName !== "svg") return undefined;
    const { width, height } = element.getBoundingClientRect();
    const isIcon = Math.max(width, height) <= 100 || getComputedStyle(element).cursor === "pointer";
    return isIcon || matches(element, "img, svg, svg *") ? "image" : undefined;
  }

  // What a click on this element is a click on.
  function controlOf(element) {
    if (element === document.documentElement && document.body?.isContentEditable) return document.body;
    for (let each = element; each; each = parentOf(each)) {
      if (roleOf(each)) return each;
      if (boxOf(each)) return isShown(each.control) ? each.control : each;
    }
    const drawing = element.ownerSVGElement;
    if (drawing && drawing.getBoundingClientRect().width <= 100) return drawing;
    return leafRoleOf(element) ? element : null;
  }

  function* piecesOf(node, skip) {
    if (node === skip) return;
    if (node.nodeType === Node.TEXT_NODE) {
      if (node.data.trim()) yield tidy(node.data);
    } else if (node.nodeType === Node.ELEMENT_NODE && !isField(node) && !matches(node, "script, style, noscript")) {
      const style = getComputedStyle(node);
      if (style.display === "none" || style.visibility === "hidden") return;
      if (node.alt) yield tidy(node.alt);
      for (const child of childrenOf(node)) yield* piecesOf(child, skip);
    }
  }

  function first(count, pieces, unless = () => false) {
    const found = [];
    for (const piece of pieces) if (!unless(piece) && found.push(piece) >= count) break;
    return found;
  }

  function* piecesInside(element, skip) {
    for (const child of childrenOf(element)) yield* piecesOf(child, skip);
  }

  const textOf = (element, skip) => tidy(first(20, piecesInside(element, skip)).join(" "));

  // Many fields have a label only to the eye: the text just before them, or just after a box.
  // Another row of a list with a field of its own is no label. Stored routines may still name a field by it.
  function textBeside(field, mayLeaveRow) {
    const way = /checkbox|radio/.test(field.type) ? "nextSibling" : "previousSibling";
    for (let level = 0, node = field; node && level < 3; level++, node = parentOf(node)) {
      for (let other = node[way]; other; other = other[way]) {
        const pieces = first(3, piecesOf(other));
        if (!mayLeaveRow && matches(other, ROWS) && other.querySelector(field.localName)) return "";
        if (pieces.length) return pieces.length < 3 && pieces.join(" ").length <= 40 ? pieces.join(" ") : "";
      }
    }
    return "";
  }

  function declaredNameOf(element) {
    const labels = element.ariaLabelledByElements ?? [];
    return tidy(labels.map((label) => textOf(label, element)).join(" ")) || tidy(element.getAttribute("aria-label"));
  }

  function nameOf(element, role, mayLeaveRow = false) {
    const declared = declaredNameOf(element);
    if (declared) return declared;
    if (element.localName === "input" && /^(button|submit|reset|image)$/.test(element.type)) {
      return tidy(element.alt || element.value || element.title || element.type);
    }
    if (element === document.body) return tidy(window.frameElement?.title || document.title);
    if (isField(element)) {
      const labels = [...(element.labels ?? [])].map((label) => textOf(label, element));
      return tidy(labels.join(" ") || element.placeholder || element.title) || textBeside(element, mayLeaveRow);
    }
    const inner = element.querySelector("[aria-label], [title]");
    const hint = element.alt || element.getAttribute("title") || inner?.ariaLabel || inner?.getAttribute("title");
    return (role === "canvas" ? "" : textOf(element)) || tidy(hint);
  }

  function isCalled(element, role, name) {
    const own = nameOf(element, role);
    return own.toLowerCase() === name || (!own && nameOf(element, role, true).toLowerCase() === name);
  }

  function digest(text) {
    return [...text].reduce((sum, letter) => (sum * 31 + letter.codePointAt(0)) >>> 0, 7).toString(36);
  }

  function markOf(element) {
    if (isField(element)) return tidy(element.name || element.type);
    for (const part of [element, ...element.querySelectorAll("*")].slice(0, 8)) {
      const style = getComputedStyle(part), glyph = getComputedStyle(part, "::before").content;
      const drawn = /url\("(.*?)"\)/.exec(style.content + style.backgroundImage + style.maskImage)?.[1];
      const source = drawn ?? part.getAttribute("src") ?? part.getAttribute("href");
      if (source) return source.startsWith("data:") ? digest(source) : tidy(source.split("?")[0].split("/").pop());
      const shape = part.getAttribute("d") ?? part.getAttribute("points") ?? (/^".+"$/.test(glyph) ? glyph : null);
      if (shape) return digest(shape);
    }
    return `${element.localName} ${getComputedStyle(element).backgroundColor}`;
  }

  // The words around it, nearest first. They end at its row or dialog, whose words are then always among them.
  function scopesOf(element, name) {
    const scopes = [], isNoise = (piece) => piece === name || PASSING.test(piece);
    for (let outer = parentOf(element); outer && outer !== document.body; outer = parentOf(outer)) {
      const pieces = first(SCOPE_PIECES + 1, piecesInside(outer, element), isNoise);
      if (matches(outer, DIALOGS) || (matches(outer, ROWS) && pieces.length)) {
        const title = matches(outer, DIALOGS) && declaredNameOf(outer);
        return { scopes, row: title ? [title] : pieces.slice(0, ROW_PIECES), row_key: keyOf(outer) };
      }
      const headings = pieces.length > SCOPE_PIECES ? outer.querySelectorAll(HEADINGS) : null;
      const words = !headings ? pieces : headings.length === 1 ? [textOf(headings[0])] : [];
      if (words.length && words.join() !== scopes.at(-1)?.join()) scopes.push(words);
    }
    return { scopes, row: [] };
  }

  // The heading over a link or a text that is all that its cell says. A list has no headings, but a row has a title.
  function columnOf(element, role, name) {
    const row = name && /^(link|text)$/.test(role) ? element.closest(ROWS) : null;
    if (!row || element.closest("nav, menu, thead")) return "";
    const cell = element.closest("td, th"), heading = cell?.closest("table").rows[0].cells[cell.cellIndex];
    if (!heading || heading.localName !== "th" || heading.parentElement === row) {
      return tidy(first(1, piecesInside(row))[0]) === name ? "(first)" : "";
    }
    const title = first(1, piecesInside(heading))[0] ?? "";
    return textOf(cell) === name && title !== name && !/^actions?$/i.test(title) ? title : "";
  }

  function keyOf(element) {
    if (!keys.has(element)) {
      keys.set(element, ++lastKey);
      elements.set(lastKey, new WeakRef(element));
      gone.register(element, lastKey);
    }
    return keys.get(element);
  }

  // A label stands in for a box that a style has hidden.
  const boxOf = (element) => /checkbox|radio/.test(element.control?.type) ? element.control : null;
  const kindOf = (element) => roleOf(boxOf(element) ?? element) ?? leafRoleOf(element);

  function isCard(element) {
    if (!matches(element, "input") || !/^(text|tel|number|password)$/.test(element.type)) return false;
    const names = `${element.name} ${element.id} ${nameOf(element, "textbox")}`;
    return /\bcc-(number|csc)\b/i.test(element.getAttribute("autocomplete") ?? "")
      || /card[ _[-]?num|(?<![a-z])(cc[_-]?num|cv[cv]2?(?![a-z]))/i.test(names);
  }

  function isSecret(element) {
    if (!matches(element, "input")) return false;
    if (isCard(element)) return true;
    return element.type === "password" || passwords.has(element) || /passw/i.test(element.autocomplete + element.name)
      || getComputedStyle(element).webkitTextSecurity !== "none";
  }

  function describe(element) {
    const role = kindOf(element) ?? "area", name = nameOf(element, role), box = element.getBoundingClientRect();
    const field = boxOf(element) ?? element, isBox = /checkbox|radio|switch/.test(role);
    const isTyped = /textbox|searchbox|combobox|spinbutton|date/.test(role) && isField(element);
    const value = role === "list" ? tidy(element.selectedOptions[0]?.label)
      : isTyped ? String(element.value ?? element.innerText).toWellFormed() : "";
    const chosen = element.isContentEditable ? String(getSelection()).trim() === value.trim()
      : element.selectionStart === 0 && element.selectionEnd === value.length;
    return {
      key: keyOf(element), role, name, value, ...scopesOf(element, name),
      column: columnOf(element, role, name),
      text: isField(element) ? "" : textOf(element),
      borrowed_name: name ? "" : nameOf(element, role, true),
      mark: name ? "" : markOf(element),
      box: [box.x, box.y, box.width, box.height],
      checked: isBox ? field.checked ?? { true: true, false: false }[element.ariaChecked] ?? null : null,
      options: role === "list" ? [...element.options].map((option) => tidy(option.label)) : [],
      caret: !isTyped ? "here" : !value.trim() || chosen ? "over" : element.selectionStart === value.length ? "end" : "here",
      is_field: isTyped,
      is_shown: isShown(element),
      is_secret: isSecret(element),
      is_document: element === document.body,
      is_focused: focused() === field,
      is_enabled: !matches(field, ":disabled") && !element.closest("[aria-disabled=true], [inert]"),
    };
  }

  function* controlsIn(root) {
    for (const element of root.querySelectorAll("body:read-write, body *, :host *")) {
      if (matches(element, UNSEEN)) continue;
      if (kindOf(element) && controlOf(element) === element) yield element;
      if (rootOf(element)) yield* controlsIn(rootOf(element));
    }
  }

  function deepAt(x, y) {
    let element = document.elementFromPoint(x, y);
    for (let inner; element && (inner = rootOf(element)?.elementFromPoint(x, y)) && inner !== element;) element = inner;
    return element;
  }

  function focused() {
    let element = document.activeElement;
    while (element && rootOf(element)?.activeElement) element = rootOf(element).activeElement;
    return element;
  }

  // A click on the padding of a card stands for a click on its first words.
  function controlAt(x, y) {
    const element = deepAt(x, y);
    if (!element || matches(element, "iframe, frame")) return element;
    if (controlOf(element) || getComputedStyle(element).cursor !== "pointer") return controlOf(element);
    return [...element.querySelectorAll("*")].find((each) => controlOf(each) === each && !roleOf(each)) ?? null;
  }

  function report(element) {
    if (!element || (matches(element, "html, body") && !isEditor(element))) return null;
    if (matches(element, "iframe, frame")) {
      const { x, y } = element.getBoundingClientRect();
      return { frame: keyOf(element), x: x + element.clientLeft, y: y + element.clientTop };
    }
    const list = element.localName === "option" && element.closest("select:not([multiple])");
    return list ? { ...describe(list), option: tidy(element.label) } : describe(element);
  }

  const element = (key) => elements.get(key)?.deref() ?? null;

  Object.defineProperty(window, Symbol.for("autoclawd"), { value: {
    parts: {
      childrenOf, deepAt, isCard, isField, isSecret, isShown, keyOf, later, matches, nameOf, parentOf, roleOf, rootOf,
      watchers,
    },
    element,
    at: (x, y) => report(controlAt(x, y)),
    ground: (x, y) => matches(deepAt(x, y), ":not(html, body)") ? first(1, piecesOf(deepAt(x, y)))[0] ?? "" : "",
    focused: () => report(focused()?.closest("select") ?? focused()),
    highlighted(key) {
      const option = element(key)?.ariaActiveDescendantElement;
      return option && roleOf(option) === "option" && isShown(option) ? [describe(option)] : [];
    },
    again: (key) => element(key)?.isConnected ? describe(element(key)) : null,
    named: (role, name) => [...controlsIn(document)]
      .filter((each) => kindOf(each) === role && (name === null || isCalled(each, role, name)))
      .map(describe),
    shown: (most, isAnywhere) => first(most, controlsIn(document), (each) => {
      const { top, bottom } = each.getBoundingClientRect();
      return !isShown(each) || (!isAnywhere && (bottom < 0 || top > innerHeight));
    }).map(describe),
    // What must be under the pointer for a hidden element to show.
    opener(key) {
      let outer = element(key);
      while (outer && !isShown(outer)) outer = parentOf(outer);
      return outer;
    },
    // A place in it where a click would reach it, and neither a control inside it nor anything on top.
    spot(key, wanted) {
      const target = element(key), fractions = [0.5, 0.2, 0.8, 0.04, 0.96];
      // A click anywhere in an editor's frame is one in its body, which may be a single line.
      if (target === document.body) wanted &&= wanted.map((fraction) => Math.min(Math.max(fraction, 0.02), 0.9));
      for (const shouldScroll of target ? [false, true] : []) {
        if (shouldScroll) target.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
        const box = target.getBoundingClientRect();
        for (const [across, down] of wanted ? [wanted] : fractions.flatMap((y) => fractions.map((x) => [x, y]))) {
          const [x, y] = [across * box.width, down * box.height], hit = deepAt(box.x + x, box.y + y);
          if (hit && hit !== document.documentElement && controlOf(hit) === target) return [x - target.clientLeft, y - target.clientTop];
        }
      }
      return null;
    },
    focus(key, caret) {
      const field = boxOf(element(key)) ?? element(key), wasElsewhere = focused() !== field;
      // A frame's body counts as its focused element even while the keyboard is in another frame.
      if (field === document.body && !document.hasFocus()) window.focus();
      if (wasElsewhere || field === document.body) field.focus();
      if (caret === "over") field.select ? field.select() : getSelection().selectAllChildren(field);
      if (caret === "end" && field.selectionStart !== null) field.setSelectionRange?.(1e9, 1e9);
      return focused() === field;
    },
    blur: () => focused()?.blur(),
    selection() {
      const field = focused();
      if (!field || matches(field, "iframe, frame") || isSecret(field) || !document.hasFocus()) return "";
      return field.value?.slice?.(field.selectionStart, field.selectionEnd) || String(getSelection());
    },
    words: (most) => (document.body?.innerText ?? "").slice(0, most).toWellFormed(),
    // Milliseconds until what was put off is due, and until the page has been still for a moment.
    pending() {
      const now = performance.now();
      for (const due of timers) if (due + QUIET_MS < now) timers.delete(due);
      const isLeaving = leaving && !leaving.defaultPrevented && now - leaving.timeStamp < LEAVING_MS;
      const putOff = Math.max(isLeaving ? 20 : 0, ...[...timers].map((due) => due - now + 5));
      return [putOff, Math.max(0, changedAt + QUIET_MS - now)];
    },
    // Scripts also ask whether a form is valid. Only a refused submission moves the focus to the field.
    refusal() {
      const field = focused(), isRefused = invalid.has(field) && matches(field, ":user-invalid");
      invalid.clear();
      return isRefused ? field.validationMessage : "";
    },
  } });
})();
