// A paste from a word processor keeps its paragraphs, italics, bold and links, and nothing else.

import { replace } from "./editing.js";

const WORD_PROCESSOR = /docs-internal-guid|schemas-microsoft-com|class="?Mso|LibreOffice|Cocoa HTML/;
const BLOCK = /^(P|DIV|H[1-6]|LI|TR|BLOCKQUOTE|PRE)$/;

function parse(html) {
  // The content security policy reports inline styles even in a document that is never shown.
  const quiet = html
    .replace(/<!--[^]*?-->|<style[^]*?<\/style>/gi, "")
    .replace(/<[a-z][^<>]*>/gi, (tag) => tag.replace(/\sstyle=/gi, " data-style="));
  return new DOMParser().parseFromString(quiet, "text/html").body;
}

function lookOf(element, outer) {
  const style = element.getAttribute("data-style") ?? "";
  const weight = style.match(/(?:^|[;\s])font-weight:\s*(\w+)/)?.[1];
  const slant = style.match(/(?:^|[;\s])font-style:\s*(\w+)/)?.[1];
  const href = element.getAttribute("href");
  return {
    // Google Docs wraps everything in a <b> whose weight is normal.
    bold: weight ? weight === "bold" || weight >= 600 : outer.bold || element.matches("b, strong"),
    italic: slant ? slant === "italic" : outer.italic || element.matches("i, em"),
    struck: outer.struck || element.matches("s, del, strike") || style.includes("line-through"),
    href: /^https?:\/\/[^\s[\]]+$/.test(href) ? href : outer.href,
  };
}

function gather(node, look, paragraphs) {
  if (node.nodeType === Node.TEXT_NODE || node.nodeName === "BR") {
    const text = node.nodeName === "BR" ? "\n" : node.data.replace(/\s+/g, " ");
    const last = paragraphs.at(-1).at(-1);
    if (last && JSON.stringify(last.look) === JSON.stringify(look)) last.text += text;
    else paragraphs.at(-1).push({ text, look });
  } else if (node.nodeType === Node.ELEMENT_NODE && !node.matches("script, title")) {
    const lead = node.matches("ul > li") ? "• " : /^H\d$/.test(node.nodeName) ? "# " : "";
    const isBlock = BLOCK.test(node.nodeName) && !node.matches("li > p, td > p");
    if (isBlock) paragraphs.push(lead ? [{ text: lead, look: {} }] : []);
    for (const child of node.childNodes) gather(child, lookOf(node, look), paragraphs);
    if (node.matches("td, th, td > p")) paragraphs.at(-1).push({ text: " ", look: {} });
    if (isBlock) paragraphs.push([]);
  }
}

function write({ text, look }, at, runs) {
  const words = text.trim();
  if (!words) return text;
  const [before, after] = [text.slice(0, text.indexOf(words)), text.slice(text.trimEnd().length)];
  const left = before || runs[at - 1]?.text.at(-1) || " ";
  const right = after || runs[at + 1]?.text[0] || " ";
  // Asterisks are easier to read, but only tags are sure to hold beside a letter.
  const isClear = /[\s"“‘(]$/.test(left) && /^[\s"”’).,;:!?]/.test(right) && !/[\n*]/.test(words);
  let marked = words;
  if (look.italic) marked = isClear ? `*${marked}*` : `[i]${marked}[/i]`;
  if (look.bold) marked = isClear ? `**${marked}**` : `[b]${marked}[/b]`;
  if (look.struck) marked = `[s]${marked}[/s]`;
  if (look.href && look.href !== words) marked = `[url=${look.href}]${marked}[/url]`;
  return before + marked + after;
}

function toMarkup(html) {
  const paragraphs = [[]];
  gather(parse(html), {}, paragraphs);
  return paragraphs
    .map((runs) => runs.map(write).join("").replace(/ +/g, " ").replace(/ ?\n ?/g, "\n").trim())
    .filter(Boolean)
    .join("\n\n")
    .replace(/\n{3,}/g, "\n\n");
}

export function tidyPastes(box) {
  box.addEventListener("paste", (event) => {
    const html = event.clipboardData.getData("text/html");
    const markup = WORD_PROCESSOR.test(html) && toMarkup(html);
    if (!markup) return;
    event.preventDefault();
    // A few words pasted into a sentence keep the spaces around them.
    const plain = event.clipboardData.getData("text/plain");
    const text = (plain.startsWith(" ") ? " " : "") + markup + (plain.endsWith(" ") ? " " : "");
    replace(box, box.selectionStart, box.selectionEnd, text);
  });
}
