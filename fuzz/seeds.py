"""Writes the first inputs of each fuzzer into FOLDER/TARGET: small files that use most of their format."""

import base64
import io
import json
import struct
import sys
import zipfile
import zlib
from pathlib import Path

import numpy as np
from PIL import Image

OBJ = b"""mtllib a.mtl
newmtl m
Kd 1 0 0
Ks 0,5 .5 5e-1
Ns 9
d .5
illum 7
map_Kd -s 2 2 1 -o 1 0 -clamp on a.tga
map_d b.tga
bump -bm 2 b.tga
map_Pr a.tga
map_Pm C:\\x\\B.TGA
v 0 0 0 1 0 0
v 2 1 0
v 4 0 0
v 2 4 0
vt 0 1
vn 0 0 1
o a
usemtl m
s 1
f 1/1 2/1 3/1 \\
 4/1
g b
usemtl n
f -1//1 -2//1 -3/1/1 -4
l 1 2 3
p 1 2
"""

OFF = b"STCNOFF # c\n4 2 0\n" + b"".join(
    b"%d %d 0 0 0 1 255 0 0 128 .5 1\n" % corner for corner in [(0, 0), (2, 1), (4, 0), (2, 4)]
)

PLY_HEADER = b""" 1.0
comment TextureFile a.png
element vertex 4
property float x
property uchar y
property uchar red
property uchar green
property uchar blue
element face 1
property list uchar int vertex_indices
property list uchar uchar texcoord
property uchar texnumber
element tristrips 1
property list uchar char vertex_indices
element edge 1
property uchar vertex1
property uchar vertex2
end_header
"""

THREE_MF = b"""<?xml version="1.0"?><model unit="inch"><!-- c --><resources>
<basematerials id="1"><base displaycolor="#ff000080"/></basematerials>
<m:colorgroup id="2"><m:color color="#00FF00"/><m:color color="#0000FF"/></m:colorgroup>
<m:texture2d id="3" path="/a.tga" tilestyleu="mirror" filter="nearest"/>
<m:texture2dgroup id="4" texid="3"><m:tex2coord u="0" v="1"/></m:texture2dgroup>
<m:compositematerials id="5" matid="1" matindices="0 0"><m:composite values="1 2"/></m:compositematerials>
<m:multiproperties id="6" pids="5 2 4" blendmethods="mix multiply"><m:multi pindices="0 1"/></m:multiproperties>
<object id="7" name="a&amp;&#xE9;" pid="1" pindex="0"><mesh><vertices><vertex x="0" y="0" z="0"/>
<vertex x="1" y="0" z="0"/><vertex x="0" y="1" z="0"/></vertices><triangles><triangle v1="0" v2="1" v3="2"/>
<triangle v1="0" v2="2" v3="1" pid="2" p1="0" p2="1"/><triangle v1="0" v2="1" v3="2" pid="6" p1="0"/></triangles></mesh>
</object><object id="8"><components><component objectid="7" transform="1 0 0 0 1 0 0 0 1 1 2 3"/>
<component objectid="7" p:path="/b.model"/></components></object></resources><build><item objectid="8"/></build></model>
"""

DAE = b"""<COLLADA><asset><unit meter="0.1"/><up_axis>Z_UP</up_axis></asset><geometry><mesh><source id="a">
<float_array>1e7 0 0 10000001 0 0 1e7 1 0</float_array></source><![CDATA[<]]>
<vertices><input semantic="POSITION" source="#a"/></vertices></mesh></geometry></COLLADA>"""

FBX = b"""; FBX\nFBXHeaderExtension: {\nFBXVersion: 7400\n}\nObjects: {\nGeometry: 1, "Geometry::a", "Mesh" {
Vertices: *6 {\na: 1e7,0,0,\n10000001,0,0\n}\n}\n}\n"""

TEXTS = """formula=min(x^2+sin(y)*-z, sqrt(abs(x)), atan2(y,pi))/2e-1
views=[{"eye":[1,2,3],"target":[0,0,0],"up":[0,1,0],"fov":40}]
views={"camera_angle_x":1,"w":8,"h":8,"fl_x":2,"cx":1,"frames":[{"transform_matrix":[[1,0,0,0],[0,1,0,0],[0,0,1,0]]}]}
lpe=a=L(D|S)*E,b=LS+D?E
output={model}/{{x}}{view:03}-{frame:4d}{pass}.png
size=64x48
pass=color,depth
background=#ff8000
env=1,2,3
blur=gaussian:3
intrinsics=1,2,3,4
uniform=a=1,2,b=true
texture=a=b.png
palette=#000000,#ffffff
exposure=auto
range=0,1"""


def gltf_files() -> list[bytes]:
    data = struct.pack("<9f4B12B", 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 1, 2, 0, *[1, 0, 0, 0] * 3)
    sparse = {"count": 2, "indices": {"bufferView": 1, "componentType": 5121}, "values": {"bufferView": 0}}
    attributes = {"POSITION": 0, "NORMAL": 0, "COLOR_0": 2, "JOINTS_0": 2, "WEIGHTS_0": 2}
    instancing = {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 0}}}
    channel = {"sampler": 0, "target": {"node": 0, "path": "scale"}}
    model = {
        "asset": {"version": "2.0"},
        "buffers": [{"byteLength": 52}],
        "bufferViews": [
            {"buffer": 0, "byteOffset": start, "byteLength": size} for start, size in [(0, 36), (36, 3), (40, 12)]
        ],
        "accessors": [
            {"bufferView": 0, "count": 3, "componentType": 5126, "type": "VEC3"},
            {"bufferView": 1, "count": 3, "componentType": 5121, "type": "SCALAR"},
            {"bufferView": 2, "count": 3, "componentType": 5121, "type": "VEC4"},
            {"count": 3, "componentType": 5126, "type": "VEC3", "sparse": sparse},
        ],
        "meshes": [
            {"primitives": [{"attributes": attributes, "indices": 1, "material": 0, "targets": [{"POSITION": 3}]}]}
        ],
        "materials": [{"doubleSided": True, "emissiveTexture": {"index": 0}}],
        "textures": [{"source": 0}],
        "images": [{"uri": "a%20b.png"}],
        "cameras": [{"type": "perspective", "perspective": {"yfov": 1}}],
        "nodes": [{"mesh": 0, "extensions": instancing}, {"mesh": 0, "skin": 0, "camera": 0, "children": [0]}],
        "skins": [{"joints": [0, 1]}],
        "animations": [{"samplers": [{"input": 1, "output": 0}], "channels": [channel]}],
    }
    text = json.dumps(model, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(data), b"BIN") + data
    uri = b'"byteLength":52,"uri":"data:;base64,' + base64.b64encode(data) + b'"'
    return [struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks, text.replace(b'"byteLength":52', uri)]


def binary_fbx() -> bytes:
    packed = zlib.compress(struct.pack("<6d", 1e7, 0, 0, 1e7 + 1, 0, 0))
    array = struct.pack("<cIII", b"d", 6, 1, len(packed)) + packed
    end = 27 + 13 + 8 + 9 + 13 + 8 + len(array)
    geometry = struct.pack("<IIIB", end + 13, 1, 9, 8) + b"GeometryS\4\0\0\0Mesh"
    vertices = struct.pack("<IIIB", end, 1, len(array), 8) + b"Vertices" + array
    return b"Kaydara FBX Binary  \0\x1a\0" + struct.pack("<I", 7400) + geometry + vertices + bytes(26)


def zip_file() -> bytes:
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        archive.writestr("models/\u00e9.obj", "v 0 0 0\n" * 9, zipfile.ZIP_DEFLATED)
        archive.writestr("..\\a.png", "a")
    return stream.getvalue()


def image_files() -> list[bytes]:
    pixels = np.random.default_rng(1).integers(0, 4, (5, 9, 4), np.uint8) * 85
    files = [b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 8\n\2\2\0\x08" + b"\x88\x80" * 4]
    runs = struct.pack("<2s8xIIiiHHI20x8x", b"BM", 62, 40, 6, 2, 1, 8, 1) + b"\3\1\0\3\1\0\1\0\0\0\0\2\1\0\0\1"
    files.append(runs)
    kinds = {"PNG": "1 P LA RGB RGBA I;16", "TGA": "L P RGB RGBA", "BMP": "1 P RGB RGBA", "JPEG": "RGB", "WEBP": "RGBA"}
    for name, modes in kinds.items():
        for mode in modes.split():
            for is_packed in (False, True):
                stream = io.BytesIO()
                image = Image.fromarray(pixels).convert("L" if mode == "I;16" else "RGBA").convert(mode)
                image.save(stream, name, rle=is_packed, compress_level=int(is_packed))
                files.append(stream.getvalue())
    stream = io.BytesIO()
    np.save(stream, pixels.astype(np.float32))
    return [*files, stream.getvalue()]


def seeds() -> dict[str, list[bytes]]:
    rows = b"0 0 1 2 3\n2 1 1 2 3\n4 0 1 2 3\n2 4 9 9 9\n4 0 1 2 3 8 0 0 1 0 1 1 0 1 0\n5 0 1 2 -1 3\n0 1\n"
    binary_rows = struct.pack(">" + "f4B" * 4 + "B4i10B6b2B", *map(int, rows.split()))
    facet = b"facet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1,5 0 0\nvertex 0 1e1 0\nendloop\nendfacet\n"
    return {
        "containers": [DAE, FBX, binary_fbx(), zip_file(), DAE.decode().encode("utf-16")],
        "gltf": gltf_files(),
        "images": image_files(),
        "obj": [OBJ],
        "off": [OFF + b"4 0 1 2 3 1 0 0\n2 0 1\n", b"4nOFF 2\n3 1 0\n0 0 1 1 0 1 0 1 2\n3 0 1 2\n"],
        "ply": [b"ply\nformat ascii" + PLY_HEADER + rows, b"ply\nformat binary_big_endian" + PLY_HEADER + binary_rows],
        "stl": [b"solid a\n" + facet + b"endsolid\n", struct.pack("<80sI12fH", b"solid", 1, *range(12), 0)],
        "text": [line.encode() for line in TEXTS.splitlines()],
        "three_mf": [THREE_MF],
    }


def main() -> None:
    for target, inputs in seeds().items():
        folder = Path(sys.argv[1]) / target
        folder.mkdir(parents=True, exist_ok=True)
        for number, content in enumerate(inputs):
            (folder / f"seed-{number}").write_bytes(content)


if __name__ == "__main__":
    main()
