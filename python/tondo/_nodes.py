"""Handles to what stands in a scene."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arrays import Number, finite, linear_colors, pose_matrix, shaped, text
from ._materials import Light, Material
from ._store import NONE, Store


class Node:
    """A place in a scene, which may hold a mesh or a light, and other nodes. Renderers follow changes to it."""

    __slots__ = ("_index", "_removals", "_store")

    def __init__(self, store: Store, index: int) -> None:
        """Nodes come from a `Scene`."""
        self._store, self._index, self._removals = store, index, store.removals.get(index, 0)

    def _native(self) -> _core.Node:
        """Good only while the store's lock is held."""
        if self._store.removals.get(self._index, 0) != self._removals:
            raise _core.UsageError("the node has been removed from its scene")
        return self._store.native.node(self._index)

    def _subtree(self) -> list[int]:
        """Its index, and then those of all that are below it."""
        self._native()
        indices = [self._index]
        for index in indices:
            indices += self._store.children_of(index)
        return indices

    def _contents(self) -> tuple[int, int]:
        """The indices of its mesh and its light."""
        native = self._native()
        return self._store.hidden.get(self._index, (native.mesh, native.light))

    @property
    def name(self) -> str:
        with self._store.lock:
            return self._native().name

    @name.setter
    def name(self, name: str) -> None:
        with self._store.lock:
            self._native().name = text(name, "a name")
            self._store.touch()

    @property
    def id(self) -> int:
        """Its value in the id pass; 0 for a mere group, whose children have their own.

        Setting it gives the same to all the nodes below.
        """
        with self._store.lock:
            return self._native().id

    @id.setter
    def id(self, value: int) -> None:
        if not 0 < value < 2**32:
            raise _core.UsageError(f"an id must be from 1 to {2**32 - 1}, not {value}")
        with self._store.lock:
            for index in self._subtree():
                self._store.native.node(index).id = value
            self._store.last_id = max(self._store.last_id, value if value < 2**31 else 0)
            self._store.touch()

    @property
    def parent(self) -> Node | None:
        with self._store.lock:
            parent = self._native().parent
            return None if parent == NONE else Node(self._store, parent)

    @property
    def children(self) -> list[Node]:
        with self._store.lock:
            self._native()
            return [Node(self._store, index) for index in self._store.children_of(self._index)]

    @property
    def pose(self) -> NDArray[np.float64]:
        """The 4x4 matrix from the node to the world, before animation. To change it, assign the whole."""
        with self._store.lock:
            self._native()
            return _read_only(self._store.native.world_from_node(self._index))

    @pose.setter
    def pose(self, world_from_node: ArrayLike) -> None:
        matrix = pose_matrix(world_from_node)
        with self._store.lock:
            native = self._native()
            if native.parent != NONE:
                try:
                    matrix = np.linalg.solve(self._store.native.world_from_node(native.parent), matrix).astype(float)
                except np.linalg.LinAlgError:
                    raise _core.UsageError("the node's parent has no volume, so set local_pose instead") from None
            native.local_pose = matrix
            self._store.touch()

    @property
    def local_pose(self) -> NDArray[np.float64]:
        """The 4x4 matrix from the node to its parent."""
        with self._store.lock:
            return _read_only(self._native().local_pose)

    @local_pose.setter
    def local_pose(self, parent_from_node: ArrayLike) -> None:
        with self._store.lock:
            self._native().local_pose = pose_matrix(parent_from_node)
            self._store.touch()

    @property
    def morph_weights(self) -> Sequence[float]:
        """One for each morph target of its mesh."""
        with self._store.lock:
            return tuple(self._native().morph_weights)

    @morph_weights.setter
    def morph_weights(self, weights: ArrayLike) -> None:
        with self._store.lock:
            self._native().morph_weights = finite(weights, "morph weights", (None,)).tolist()
            self._store.touch()

    @property
    def visible(self) -> bool:
        """Whether its mesh is drawn and its light shines. Setting it does the same to all the nodes below."""
        return self._index not in self._store.hidden

    @visible.setter
    def visible(self, is_visible: bool) -> None:
        with self._store.lock:
            for index in self._subtree():
                native = self._store.native.node(index)
                contents = self._store.hidden.pop(index, (native.mesh, native.light))
                native.mesh, native.light = contents if is_visible else (NONE, NONE)
                if not is_visible:
                    self._store.hidden[index] = contents
                    self._store.native.keeps_studio_out |= contents[1] != NONE
            self._store.touch()

    @property
    def light(self) -> Light | None:
        with self._store.lock:
            light = self._contents()[1]
            return None if light == NONE else self._store.light_at(light)

    @property
    def parts(self) -> list[Part]:
        """The pieces of its own mesh, each with one material. Nodes that share the mesh share them."""
        with self._store.lock:
            mesh = self._contents()[0]
            return [] if mesh == NONE else [Part(self, i) for i in range(self._store.native.mesh(mesh).part_count)]

    def _all_parts(self) -> list[Part]:
        with self._store.lock:
            parts = [part for index in self._subtree() for part in Node(self._store, index).parts]
        if not parts:
            raise _core.UsageError("the node has no mesh")
        return parts

    def _only_part(self) -> Part:
        parts = self.parts or self._all_parts()
        if len(parts) > 1:
            raise _core.UsageError(f"the node has {len(parts)} parts, so go through node.parts, or its children's")
        return parts[0]

    @property
    def material(self) -> Material:
        """That of its one part. Setting it gives the same to all of its parts, and of the nodes below."""
        return self._only_part().material

    @material.setter
    def material(self, material: Material) -> None:
        with self._store.lock:
            for part in self._all_parts():
                part._set_material(material)
            self._store.free_unused()

    @property
    def vertices(self) -> NDArray[np.float32]:
        """Those of its one part: see `Part.vertices`."""
        return self._only_part().vertices

    @vertices.setter
    def vertices(self, vertices: ArrayLike) -> None:
        self._only_part().vertices = vertices

    def remove(self) -> None:
        """Takes it and the nodes below out of the scene, and frees what only they used."""
        with self._store.lock:
            self._store.remove_nodes(self._subtree())

    def _key(self) -> tuple[Store, int, int]:
        return self._store, self._index, self._removals

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Node) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())

    def __repr__(self) -> str:
        is_removed = self._store.removals.get(self._index, 0) != self._removals
        return "<tondo.Node, removed>" if is_removed else f"<tondo.Node {self.name!r}, id {self.id}>"


class Part:
    """The triangles, lines or points of a mesh that share a material. Its arrays are copies: assign a whole one."""

    __slots__ = ("_node", "_part", "_store")

    def __init__(self, node: Node, part: int) -> None:
        """Parts come from a `Node`."""
        self._node, self._part, self._store = node, part, node._store

    def _native(self, *, to_change: bool = False) -> _core.Primitive:
        mesh = self._node._contents()[0]
        if to_change:
            self._store.touch_mesh(mesh)
        return self._store.native.mesh(mesh).part(self._part)

    def _vertex_rows(self, value: ArrayLike, what: str) -> NDArray[np.float32]:
        return shaped(value, what, np.float32, (self._native().vertex_count, 3))

    @property
    def vertices(self) -> NDArray[np.float32]:
        """(N, 3), in the node's frame. Setting them keeps N, and finds the normals anew if there are any."""
        with self._store.lock:
            return _read_only(self._native().positions)

    @vertices.setter
    def vertices(self, vertices: ArrayLike) -> None:
        with self._store.lock:
            self._native(to_change=True).move_vertices(self._vertex_rows(vertices, "vertices"))

    @property
    def faces(self) -> NDArray[np.uint32]:
        """Rows of 3 indices for triangles, 2 for lines, or 1 for points."""
        with self._store.lock:
            return _read_only(self._native().indices)

    @property
    def normals(self) -> NDArray[np.float32]:
        """(N, 3), or empty if the triangles are flat."""
        with self._store.lock:
            return _read_only(self._native().normals)

    @normals.setter
    def normals(self, normals: ArrayLike) -> None:
        with self._store.lock:
            self._native(to_change=True).normals = self._vertex_rows(normals, "normals")

    @property
    def colors(self) -> NDArray[np.float32]:
        """Linear RGBA (N, 4), or empty. They multiply the base colour. Integers that are assigned are sRGB, to 255."""
        with self._store.lock:
            return _read_only(self._native().colors)

    @colors.setter
    def colors(self, colors: ArrayLike) -> None:
        with self._store.lock:
            self._native(to_change=True).colors = linear_colors(colors, self._native().vertex_count)

    @property
    def material(self) -> Material:
        with self._store.lock:
            if self._native().material == NONE:
                self._set_material(Material())
            return self._store.material_at(self._native().material)

    @material.setter
    def material(self, material: Material) -> None:
        with self._store.lock:
            self._set_material(material)
            self._store.free_unused()

    def _set_material(self, material: Material) -> None:
        index = self._store.index_of_material(material)
        if self._native().material != index:
            self._native(to_change=True).material = index


def _read_only(array: NDArray[Number]) -> NDArray[Number]:
    """A write to a copy would be lost, so it is refused."""
    array.flags.writeable = False
    return array
