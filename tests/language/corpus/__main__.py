"""Rewrites sentences.tsv with the readings that the compiler gives now."""

from tests.language.corpus import FILE, pinned, reading

FILE.write_text("".join(f"{line}\t{reading(line)}\n" for line in sorted(pinned())), "utf-8")
