"""Writing a packet in the forms that a team asked for."""

from collections.abc import Callable, Collection
from pathlib import Path

from requal.config.settings import PacketFormat
from requal.labels.forms import label_studio, page, sheets
from requal.labels.packet import LabelPacket

_FILES: dict[PacketFormat, dict[str, Callable[[LabelPacket, Path], None]]] = {
    "html": {".html": page.write_page},
    "xlsx": {".xlsx": sheets.write_xlsx},
    "csv": {".csv": sheets.write_csv, ".codebook.txt": sheets.write_codebook},
    "label-studio": {".label-studio.json": label_studio.write_tasks, ".label-studio.xml": label_studio.write_config},
}


def write_packet(packet: LabelPacket, folder: Path, formats: Collection[PacketFormat]) -> list[Path]:
    """The packet's files. One that is there already is listed and left alone: a labeller may be filling it in."""
    paths = []
    for form, writers in _FILES.items():
        for ending, write in writers.items() if form in formats else ():
            paths.append(path := folder / f"{packet.name}{ending}")
            if not path.exists():
                write(packet, path)
    return paths


def saved_sheets(packet: LabelPacket, folder: Path) -> list[Path]:
    """The sheets that someone may have saved. The codebook is written after them, so an older one is untouched."""
    codebook, *forms = (folder / f"{packet.name}{ending}" for ending in (".codebook.txt", ".csv", ".xlsx"))
    written = codebook.stat().st_mtime_ns if codebook.exists() else 0
    return [sheet for sheet in forms if sheet.exists() and sheet.stat().st_mtime_ns > written]
