import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import glob from "fast-glob";
import { expect, test } from "vitest";
import { folder, PROJECT_ROOT } from "./support/repository.js";

const proseOf = (path) => readFileSync(path, "utf8").replace(/^ *(`{3,}).*?^ *\1/gms, "");

/** GitHub keeps a heading's letters, digits, `_` and `-`, and numbers a repeated heading. */
function anchorsOf(path) {
  const slugs = [...proseOf(path).matchAll(/^#+ (.+)$/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N}_ -]/gu, "")
      .replaceAll(" ", "-"),
  );
  return slugs.map((slug, index) => {
    const repeats = slugs.slice(0, index).filter((earlier) => earlier === slug).length;
    return repeats === 0 ? slug : `${slug}-${repeats}`;
  });
}

function linksIn(root) {
  return glob.sync(["*.md", "docs/**/*.md"], { cwd: root }).flatMap((page) =>
    [
      ...proseOf(join(root, page))
        .replace(/(`+).*?\1/g, "")
        .matchAll(/\]\((?![a-z]+:)([^)\s]+)\)/g),
    ].map(([, link]) => {
      const [file, anchor] = link.split("#");
      const target = file ? join(root, dirname(page), file) : join(root, page);
      return { name: `${page}: ${link}`, works: existsSync(target) && (!anchor || anchorsOf(target).includes(anchor)) };
    }),
  );
}

const broken = (links) => links.filter(({ works }) => !works).map(({ name }) => name);

test("every relative link and anchor in the manual leads somewhere", () => {
  const links = linksIn(PROJECT_ROOT);
  expect(links.map(({ name }) => name)).toContain("README.md: CONTRIBUTING.md");
  expect(broken(links)).toEqual([]);
});

test("a missing page or heading is noticed, and code and web links are not followed", () => {
  const root = folder({
    "README.md": "[a](docs/a.md#the---red-option) [b](docs/b.md) [c](docs/a.md#comment) [d](#gone) `[e](e.md)`\n",
    "docs/a.md":
      "# The `--red` option\n\n```sh\n# comment\n[f](f.md)\n```\n[g](https://example.com) [h](../README.md)\n",
  });
  expect(broken(linksIn(root))).toEqual(["README.md: docs/b.md", "README.md: docs/a.md#comment", "README.md: #gone"]);
});
