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
