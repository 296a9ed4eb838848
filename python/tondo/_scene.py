"""Scenes, from files or from arrays."""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core, _options
from ._arrays import index_rows, linear_colors, pose_matrix, shaped, text
from ._materials import Light, Material
from ._nodes import Node
from ._options import FilePath, Value
from ._store import NONE, Store

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._keywords import Keywords


def _read(files: list[str], values: _options.Spelt) -> _core.LoadedScene:
    _options.refuse_idle(values, is_loading=True)
    with _options.in_keywords():
        loaded = _core.load(files, _options.settings(values))
    for warning in loaded.scene.warnings:
        warnings.warn(warning, stacklevel=3)
    return loaded


def load(*files: FilePath | Iterable[FilePath], **options: Unpack[Keywords]) -> Scene:
    """Reads models and scene files into one scene. What had to be left out or guessed comes as warnings.

    The options, and those of scene files, are where the scene's renderers start from.
    """
    loaded = _read([path for given in files for path in _options.paths(given)], _options.spelt(options))
    scene = Scene()
    scene._options, scene._store, scene.world_from_file = loaded.options, Store(loaded.scene), loaded.world_from_file[0]
    return scene


def _primitive(
    vertices: ArrayLike,
    faces: ArrayLike | None,
    normals: ArrayLike | None,
    colors: ArrayLike | None,
    uvs: ArrayLike | None,
) -> _core.Primitive:
    part = _core.Primitive()
    part.positions = shaped(vertices, "vertices", np.float32, (None, 3))
    count = part.vertex_count
    part.indices = index_rows(np.arange(count)[:, None] if faces is None else faces, count)
    if normals is not None:
        part.normals = shaped(normals, "normals", np.float32, (count, 3))
    if colors is not None:
        part.colors = linear_colors(colors, count)
    if uvs is not None:
        part.set_uvs(shaped(uvs, "uvs", np.float32, (count, 2)))
    return part


class Scene:
    """Nodes with meshes and lights. It may be changed between frames, and shared by several renderers.

    A `pose` given to any `add_` method is a 4x4 matrix from the new node to its `parent`, or else to the world.
    """

    def __init__(self, *, world_up: str = "y") -> None:
        """An empty scene, in which the y or the z axis is up."""
        self._options = _options.configured(_core.Options(), {"world_up": world_up})
        self._store = Store(_core.Scene(self._options))
        self.world_from_file: NDArray[np.float64] = np.eye(4)
        """What `input_up`, `world_up` and `normalize` did to the first file that `load` read."""

    @property
    def nodes(self) -> list[Node]:
        """All of them. In a loaded scene the first is the root of the first file."""
        store = self._store
        with store.lock:
            live = [index for index in range(store.native.node_count) if index not in store.removed]
            return [Node(store, index) for index in live]

    @property
    def materials(self) -> list[Material]:
        """Those that the nodes' meshes use."""
        return list(dict.fromkeys(part.material for node in self.nodes for part in node.parts))

    @property
    def lights(self) -> list[Light]:
        return list(dict.fromkeys(node.light for node in self.nodes if node.light is not None))

    def __getitem__(self, name: str) -> Node:
        """The first node of that name."""
        for node in self.nodes:
            if node.name == name:
                return node
        raise KeyError(name)

    def __contains__(self, name: str) -> bool:
        return any(node.name == name for node in self.nodes)

    def bounds(self, time: float | None = None) -> NDArray[np.float64]:
        """The least and the greatest corner of all that is drawn, as (2, 3): in the default pose, or at a moment."""
        with self._store.lock:
            return np.array(self._store.native.bounds(time))

    def _blank(self, pose: ArrayLike | None, parent: Node | None, name: str) -> _core.Node:
        node = _core.Node()
        node.name = text(name, "a name")
        if pose is not None:
            node.local_pose = pose_matrix(pose)
        if parent is not None:
            node.parent = self._own(parent)._index
        return node

    def _own(self, node: Node) -> Node:
        if not isinstance(node, Node):
            raise TypeError(f"expected a tondo.Node, not {type(node).__name__}")
        if node._store is not self._store:
            raise _core.UsageError("the node is in another scene")
        node._native()
        return node

    def add_node(self, *, pose: ArrayLike | None = None, parent: Node | None = None, name: str = "") -> Node:
        """Adds an empty node, with which others can be moved together."""
        with self._store.lock:
            return Node(self._store, self._store.add_node(self._blank(pose, parent, name)))

    def add_mesh(
        self,
        vertices: ArrayLike,
        faces: ArrayLike | None = None,
        *,
        normals: ArrayLike | None = None,
        smooth: bool = False,
        colors: ArrayLike | None = None,
        uvs: ArrayLike | None = None,
        material: Material | None = None,
        pose: ArrayLike | None = None,
        parent: Node | None = None,
        name: str = "",
    ) -> Node:
        """Adds a copy of the arrays.

        `faces` has 3 indices a row for triangles, whose fronts wind counter-clockwise; 4 for quadrilaterals; or 2 for
        lines. Without it the vertices are points. Triangles are flat, unless they have `normals` or are `smooth`.
        `colors` are sRGB if they are integers, to 255, and linear if they are floats. `uvs` start at the top left.
        """
        part = _primitive(vertices, faces, normals, colors, uvs)
        if smooth and normals is None:
            part.smooth()
        if material is None and colors is not None:
            # An alpha of 0 throughout stands for none, as it does in files.
            is_clear = part.colors[:, 3].any() and part.colors[:, 3].min() < 1
            material = Material(base_color=(1, 1, 1), alpha_mode="blend" if is_clear else "opaque")
        store = self._store
        with store.lock:
            node = self._blank(pose, parent, name)
            part.material = NONE if material is None else store.index_of_material(material)
            node.mesh = store.add_mesh(part)
            return Node(store, store.add_node(node))

    def add_instance(
        self, original: Node, *, pose: ArrayLike | None = None, parent: Node | None = None, name: str = ""
    ) -> Node:
        """Places a node's mesh once more, with no copy of it; or those below it, if it has none. It is not animated."""
        store = self._store
        with store.lock:
            top = self._blank(pose, parent, name)
            top.mesh = self._own(original)._contents()[0]
            below = [Node(store, index) for index in original._subtree()[1:]] if top.mesh == NONE else []
            if top.mesh == NONE and not any(node.parts for node in below):
                raise _core.UsageError("the node has no mesh")
            if any(node._native().skin != NONE for node in below):
                raise _core.UsageError("a skinned model has no instances: add it again")
            top.id = store.new_id()
            copies = {original._index: store.add_node(top)}
            for node in below:
                copy = _core.Node(node._native())
                copy.mesh, copy.light = node._contents()
                copy.parent, copy.id = copies[copy.parent], top.id
                copies[node._index] = store.add_node(copy)
            return Node(store, copies[original._index])

    def add_light(
        self, light: Light, *, pose: ArrayLike | None = None, parent: Node | None = None, name: str = ""
    ) -> Node:
        """Adds a light. Unless `env` says otherwise, the studio is out while the scene has one, on or off."""
        if not isinstance(light, Light):
            raise TypeError(f"expected a tondo.Light, not {type(light).__name__}")
        with self._store.lock:
            node = self._blank(pose, parent, name)
            node.light = self._store.index_of_light(light)
            return Node(self._store, self._store.add_node(node))

    def add_trimesh(
        self,
        geometry: Any,
        *,
        smooth: bool = False,
        material: Material | None = None,
        pose: ArrayLike | None = None,
        parent: Node | None = None,
        name: str = "",
    ) -> Node:
        """Adds a copy of a trimesh `Trimesh`, `PointCloud`, `Path3D` or `Scene`, with its colours or its material.

        With colours by face, each triangle gets vertices of its own: `mesh.triangles.reshape(-1, 3)`.
        """
        from ._trimesh import mesh_arguments

        if not hasattr(geometry, "graph"):
            arguments = mesh_arguments(geometry, smooth=smooth, material=material)
            return self.add_mesh(**arguments, pose=pose, parent=parent, name=name)
        root = self.add_node(pose=pose, parent=parent, name=name)
        placed: dict[str, Node] = {}
        try:
            for label in geometry.graph.nodes_geometry:
                matrix, key = geometry.graph[label]
                place: dict[str, Any] = {"pose": matrix, "parent": root, "name": str(label)}
                if key in placed:
                    self.add_instance(placed[key], **place)
                else:
                    placed[key] = self.add_trimesh(geometry.geometry[key], smooth=smooth, material=material, **place)
        except BaseException:
            root.remove()
            raise
        root.id = self._store.new_id()
        return root

    def add_model(
        self,
        file: FilePath,
        *,
        pose: ArrayLike | None = None,
        parent: Node | None = None,
        name: str = "",
        **options: Unpack[Keywords],
    ) -> Node:
        """Adds what `load` would give, under a new node whose id its parts share. The options are those of reading."""
        values = _options.spelt(options)
        for idle in (option for option in values if not _options.is_for_reading(option)):
            raise _core.UsageError(f"{_options.BY_NAME[idle].keyword} is an option of the Renderer, not of one model")
        model = _read([os.fspath(file)], values | {"world_up": self._options.world_up})
        with self._store.lock:
            root = self._blank(pose, parent, name)
            return Node(self._store, self._store.add_model(model.scene, root))

    def add_shape(
        self,
        type: str,
        *,
        material: Material | None = None,
        pose: ArrayLike | None = None,
        parent: Node | None = None,
        name: str = "",
        **keys: Value,
    ) -> Node:
        """Adds a shape of the scene files, with its keys: `add_shape("torus", radius=2)`."""
        import json
        import tempfile

        def toml(value: object) -> str:
            return json.dumps(value, ensure_ascii=False, default=lambda array: array.tolist())

        table = "".join(f"{toml(key)} = {toml(value)}\n" for key, value in {"type": type, **keys}.items())
        with tempfile.NamedTemporaryFile("w", suffix=".toml", encoding="utf-8") as file:
            file.write(f"world_up = {toml(self._options.world_up)}\n[[shapes]]\n{table}")
            file.flush()
            try:
                node = self.add_model(file.name, pose=pose, parent=parent, name=name or type)
            except _core.Error as error:
                raise _core.UsageError(str(error).removeprefix(file.name).lstrip(":0123456789 ")) from None
        if isinstance(id := keys.get("id"), int | np.integer):
            node.id = int(id)
        if material is not None:
            node.material = material
        return node
