"""Writes a file for the benchmarks of loading and scaling: python large_files.py KIND COUNT PATH."""

import base64
import json
import struct
import sys
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float32]
Indices: TypeAlias = NDArray[np.int32]

RELATIONS = """<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">
<Relationship Target="/3D/3dmodel.model" Id="r" Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/>
</Relationships>"""


def torus(triangles: int) -> tuple[Floats, Floats, Floats, Indices]:
    """The positions, normals, texture coordinates and faces of a ring with about so many triangles."""
    side = round((triangles / 2) ** 0.5)
    row, column = np.divmod(np.arange(side * side, dtype=np.int32), side)
    uvs = (np.stack([row, column], 1) / side).astype(np.float32)
    around, tube = 2 * np.pi * uvs.T
    outward = np.stack([np.cos(around), np.zeros_like(around), np.sin(around)], 1)
    normals = outward * np.cos(tube)[:, None]
    normals[:, 1] = np.sin(tube)
    a, b, c, d = ((row + down) % side * side + (column + on) % side for down, on in [(0, 0), (0, 1), (1, 1), (1, 0)])
    return 30 * outward + 10 * normals, normals, uvs, np.stack([a, b, c, a, c, d], 1).reshape(-1, 3)


def lines(pattern: str, rows: Floats | Indices) -> Iterator[bytes]:
    for start in range(0, len(rows), 10000):
        block = rows[start : start + 10000]
        yield ((pattern + "\n") * len(block) % tuple(block.ravel().tolist())).encode()


def ply_header(encoding: str, vertices: int, faces: int) -> bytes:
    properties = "".join(f"property float {axis}\n" for axis in "xyz")
    return (
        f"ply\nformat {encoding} 1.0\nelement vertex {vertices}\n{properties}element face {faces}\n"
        "property list uchar int vertex_indices\nend_header\n"
    ).encode()


def mesh_file(kind: str, triangles: int) -> Iterator[bytes]:
    positions, normals, uvs, faces = torus(triangles)
    if kind == "plain.obj":
        yield from lines("v %f %f %f", positions)
        yield from lines("f %d %d %d", faces + 1)
    elif kind == "full.obj":
        for pattern, rows in [("v %f %f %f", positions), ("vt %f %f", uvs), ("vn %f %f %f", normals)]:
            yield from lines(pattern, rows)
        yield from lines("f" + " %d/%d/%d" * 3, (faces + 1).repeat(3, 1))
    elif kind in ("text.ply", "text.off"):
        off_header = b"OFF\n%d %d 0\n" % (len(positions), len(faces))
        yield off_header if kind == "text.off" else ply_header("ascii", len(positions), len(faces))
        yield from lines("%f %f %f", positions)
        yield from lines("3 %d %d %d", faces)
    elif kind == "binary.ply":
        yield ply_header("binary_little_endian", len(positions), len(faces)) + positions.tobytes()
        yield np.hstack([np.full((len(faces), 1), 3, np.uint8), faces.view(np.uint8)]).tobytes()
    elif kind.endswith(".stl"):
        facets = np.hstack([normals[faces[:, 0]], positions[faces].reshape(-1, 9)])
        if kind == "binary.stl":
            yield struct.pack("<80xI", len(faces)) + np.pad(facets.view(np.uint8), ((0, 0), (0, 2))).tobytes()
            return
        yield b"solid\n"
        yield from lines("facet normal %e %e %e\nouter loop\n" + "vertex %e %e %e\n" * 3 + "endloop\nendfacet", facets)
        yield b"endsolid\n"
    else:
        yield b'<model unit="millimeter"><resources><object id="1" type="model"><mesh><vertices>'
        yield from lines('<vertex x="%f" y="%f" z="%f"/>', positions)
        yield b"</vertices><triangles>"
        yield from lines('<triangle v1="%d" v2="%d" v3="%d"/>', faces)
        yield b'</triangles></mesh></object></resources><build><item objectid="1"/></build></model>'


def gltf_file(nodes: list[dict[str, object]], vertices: int | None = None) -> bytes:
    """Its one mesh is a ring of 32 triangles, or else so many vertices without data."""
    positions, _, _, faces = torus(32)
    corners = positions[faces].tobytes()
    accessor = {"count": vertices} if vertices else {"count": faces.size, "bufferView": 0}
    model = {
        "asset": {"version": "2.0"},
        "buffers": [{"byteLength": len(corners), "uri": "data:;base64," + base64.b64encode(corners).decode()}],
        "bufferViews": [{"buffer": 0, "byteLength": len(corners)}],
        "accessors": [accessor | {"componentType": 5126, "type": "VEC3"}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "nodes": nodes,
    }
    return json.dumps(model).encode()


def dae_file(nodes: str) -> bytes:
    return (
        f'<COLLADA version="1.4.1"><library_nodes>{nodes}</library_nodes><library_visual_scenes><visual_scene id="s">'
        '<node><instance_node url="#n0"/></node></visual_scene></library_visual_scenes>'
        '<scene><instance_visual_scene url="#s"/></scene></COLLADA>'
    ).encode()


def blank_png(side: int) -> bytes:
    def chunk(content: bytes) -> bytes:
        return struct.pack(">I", len(content) - 4) + content + struct.pack(">I", zlib.crc32(content))

    header = chunk(b"IHDR" + struct.pack(">IIB4x", side, side, 1))
    return (
        b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT" + zlib.compress(bytes(side * (side // 8 + 1)))) + chunk(b"IEND")
    )


def hostile_file(kind: str, count: int) -> bytes | dict[str, bytes]:
    """A small file that claims `count` of something, or has a cycle; or the entries of such an archive."""
    if kind == "bomb.zip":
        return {"a.stl": bytes(count)}
    if kind == "textures.zip":
        names = range(count)
        library = "".join(f"newmtl {name}\nmap_Kd {name}.png\n" for name in names)
        model = "mtllib a.mtl\nv 0 0 0\nvt 0 0\n" + "".join(f"usemtl {name}\nf 1/1 1/1 1/1\n" for name in names)
        return {"a.obj": model.encode(), "a.mtl": library.encode()} | dict.fromkeys(
            (f"{name}.png" for name in names), blank_png(16384)
        )
    if kind == "bomb.3mf":
        leaf = '<mesh><vertices><vertex x="0" y="0" z="0"/></vertices><triangles><triangle v1="0" v2="0" v3="0"/>'
        objects = f'<object id="0">{leaf}</triangles></mesh></object>'
        for level in range(count):
            pair = f'<component objectid="{level}"/>' * 2
            objects += f'<object id="{level + 1}"><components>{pair}</components></object>'
        model = f'<model><resources>{objects}</resources><build><item objectid="{count}"/></build></model>'
        return {"_rels/.rels": RELATIONS.encode(), "3D/3dmodel.model": model.encode()}
    doubling = (
        f'<node id="n{n}">' + f'<instance_node url="#n{n + 1}"/>' * 2 + "</node>" for n in range(min(count, 99))
    )
    return {
        "claim.ply": ply_header("binary_little_endian", count, count),
        "claim.stl": struct.pack("<80xI", count),
        "claim.off": b"OFF\n%d %d 0\n" % (count, count),
        "claim.gltf": gltf_file([{"mesh": 0}], count),
        "cycle.gltf": gltf_file([{"children": [1]}, {"children": [0], "mesh": 0}]),
        "cycle.dae": dae_file('<node id="n0"><instance_node url="#n0"/></node>'),
        "bomb.dae": dae_file("".join(doubling) + f'<node id="n{count}"/>'),
    }[kind]


def content_of(kind: str, count: int) -> bytes | dict[str, bytes]:
    if kind == "nodes.gltf":
        side = round(count ** (1 / 3))
        places = ([100 * (n % side), 100 * (n // side % side), 100 * (n // side**2)] for n in range(count))
        return gltf_file([{"mesh": 0, "translation": place} for place in places])
    if kind.startswith(("claim", "cycle", "bomb", "textures")):
        return hostile_file(kind, count)
    content = b"".join(mesh_file(kind, count))
    return {"_rels/.rels": RELATIONS.encode(), "3D/3dmodel.model": content} if kind.endswith(".3mf") else content


def main() -> None:
    kind, count, path = sys.argv[1], int(sys.argv[2]), Path(sys.argv[3])
    content = content_of(kind, count)
    partial = path.with_suffix(".partial")
    if isinstance(content, bytes):
        partial.write_bytes(content)
    else:
        with zipfile.ZipFile(partial, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, entry in content.items():
                archive.writestr(name, entry)
    partial.rename(path)


if __name__ == "__main__":
    main()
