"""A PDF of one page, written from its operators."""

from collections import defaultdict
from collections.abc import Iterable

from plotlift.stages.load.matrix import Matrix

CATALOGUE, PAGES, PAGE, RESOURCES = 1, 2, 3, 4  # their objects' numbers


def written(values: Iterable[float] | Matrix) -> str:
    """PDF has no exponents."""
    return " ".join(f"{value:.10f}".rstrip("0") + "0" for value in values)


class PdfFile:
    def __init__(self) -> None:
        self._objects = [b""] * RESOURCES
        self._resources: dict[str, dict[str, str]] = defaultdict(dict)

    def add(self, keys: str, stream: bytes | None = None) -> str:
        """A reference to the new object."""
        if stream is None:
            self._objects.append(f"<< {keys} >>".encode())
        else:
            self._objects.append(f"<< {keys} /Length {len(stream)} >>\nstream\n".encode() + stream + b"\nendstream")
        return f"{len(self._objects)} 0 R"

    def drawing(self, keys: str, operators: str) -> str:
        return self.add(f"{keys} /Resources {RESOURCES} 0 R", operators.encode())

    def name(self, kind: str, resource: str, name: str = "") -> str:
        """By which the operators use it."""
        return self._resources[kind].setdefault(resource, name or f"/R{len(self._resources[kind])}")

    def finish(self, operators: str, width: float, height: float) -> bytes:
        own = f"/Resources {RESOURCES} 0 R /Contents {self.add('', operators.encode())}"
        kinds = (
            (kind, " ".join(f"{name} {each}" for each, name in of.items())) for kind, of in self._resources.items()
        )
        self._objects[:RESOURCES] = (
            f"<< /Type /Catalog /Pages {PAGES} 0 R >>".encode(),
            f"<< /Type /Pages /Kids [{PAGE} 0 R] /Count 1 >>".encode(),
            f"<< /Type /Page /Parent {PAGES} 0 R /MediaBox [0 0 {written((width, height))}] {own} >>".encode(),
            f"<< {' '.join(f'/{kind} << {names} >>' for kind, names in kinds)} >>".encode(),
        )
        body, table = bytearray(b"%PDF-1.7\n"), f"xref\n0 {len(self._objects) + 1}\n0000000000 65535 f \n"
        for number, each in enumerate(self._objects, 1):
            table += f"{len(body):010} 00000 n \n"
            body += f"{number} 0 obj\n".encode() + each + b"\nendobj\n"
        end = f"trailer\n<< /Size {len(self._objects) + 1} /Root {CATALOGUE} 0 R >>\nstartxref\n{len(body)}\n%%EOF\n"
        return bytes(body) + (table + end).encode()
