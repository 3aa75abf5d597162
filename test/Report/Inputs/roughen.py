"""Gives a file a byte order mark, CRLF, tabs, Latin-1 and no last newline."""

import sys
from pathlib import Path

path = Path(sys.argv[1])
text = path.read_bytes().rstrip().replace(b"\n", b"\r\n").replace(b"  ", b"\t")
path.write_bytes(b"\xef\xbb\xbf" + text.replace(b"Green", b"Gr\xfcn"))
