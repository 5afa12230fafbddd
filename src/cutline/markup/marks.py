"""Stand-ins that carry values and links through Markdown unread. They use characters that Unicode keeps free."""

import re

INLINE, BLOCK, LINK, END = "\ufdd0", "\ufdd1", "\ufdd2", "\ufdd3"
RESERVED = re.compile("[\ufdd0-\ufdd3\x00-\x08\ud800-\udfff]")
SLOT = re.compile(rf"[{INLINE}{BLOCK}](\d+){END}")
BLOCK_SLOT = re.compile(rf"{BLOCK}(\d+){END}")
LINK_SLOT = re.compile(rf"{LINK}(\d+){END}")


def harmless(text: str) -> str:
    """Users' text, made unable to pose as a stand-in."""
    return RESERVED.sub("\ufffd", text)
