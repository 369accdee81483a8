"""The templates as 0.1.0 installed them: what its three `build.files()` gave, with "MAILBOX" for the mailbox folder."""

from pathlib import Path
from zipfile import ZipFile

from motifbridge.daw_templates.lua import quote
from motifbridge.osc.mailbox import mailbox_folder


def files(daw, port=9470):
    """Live's device is frozen, so it keeps the default port."""
    with ZipFile(Path(__file__).with_suffix(".zip")) as archive:
        found = {n.removeprefix(f"{daw}/"): archive.read(n) for n in archive.namelist() if n.startswith(f"{daw}/")}
    mailbox = quote(str(mailbox_folder(port))).encode()
    return {
        name: data.replace(b'["port"] = 9470', b'["port"] = %d' % port).replace(b'"MAILBOX"', mailbox)
        for name, data in found.items()
    }
