"""The core's scene, whose parts are linked by index, and what has changed in it when."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable
from typing import Any, Generic, TypeVar

from . import _core
from ._lock import ForkSafeLock
from ._materials import TEXTURE_FIELDS, Light, Material, Texture

NONE = -1
Held = TypeVar("Held", bound=Hashable)


class Slots(Generic[Held]):
    """The indices of one of the scene's lists: those that are free, and the Python objects that stand for others."""

    def __init__(self) -> None:
        self.free: set[int] = set()
        self.at: dict[int, Held] = {}
        self.index: dict[Held, int] = {}

    def take(self, length: int) -> int:
        return self.free.pop() if self.free else length

    def keep_free(self, indices: set[int]) -> set[int]:
        """Gives the others that were free."""
        taken, self.free = self.free - indices, indices
        return taken

    def hold(self, index: int, held: Held) -> Held:
        self.at[index], self.index[held] = held, index
        return held

    def release(self, indices: list[int]) -> list[int]:
        """Gives those that were not free already."""
        released = [index for index in indices if index not in self.free]
        self.free.update(released)
        for index in released:
            if index in self.at:
                del self.index[self.at.pop(index)]
        return released


class Store:
    """Whoever reads or changes `native` holds `lock`. Freed entries are used again, so the lists stay short."""

    def __init__(self, native: _core.Scene) -> None:
        self.native = native
        self.lock = ForkSafeLock()
        self.nodes: Slots[None] = Slots()
        self.meshes: Slots[None] = Slots()
        self.lights: Slots[Light] = Slots()
        self.materials: Slots[Material] = Slots()
        self.images: Slots[_core.TextureImage] = Slots()
        self.removed: set[int] = set()
        self.removals: dict[int, int] = {}
        """How often each node's index has been given up."""
        self.hidden: dict[int, tuple[int, int]] = {}
        """The mesh and the light of each node that is not shown."""
        self.last_id = native.pin_ids()
        self._children: defaultdict[int, set[int]] | None = None

        self.revision = 0
        self._mesh_revisions: dict[int, int] = {}
        self._image_revisions: dict[int, int] = {}
        self._materials_revision = self._animations_revision = 0

    def changes_since(self, revision: int) -> tuple[list[int], list[int], bool, bool]:
        """The meshes and the images that differ, and whether the materials and the animations do."""
        return (
            [index for index, changed in self._mesh_revisions.items() if changed > revision],
            [index for index, changed in self._image_revisions.items() if changed > revision],
            self._materials_revision > revision,
            self._animations_revision > revision,
        )

    def touch(self) -> int:
        self.revision += 1
        return self.revision

    def touch_mesh(self, index: int) -> None:
        self._mesh_revisions[index] = self.touch()

    def children_of(self, index: int) -> list[int]:
        if self._children is None:
            self._children = defaultdict(set)
            for child, parent in enumerate(self.native.parents()):
                self._children[parent].add(child)
        return sorted(self._children.get(index, ()))

    def _set_node(self, index: int, node: _core.Node) -> None:
        if self._children is not None:
            if index < self.native.node_count:
                self._children[self.native.node(index).parent].discard(index)
            self._children[node.parent].add(index)
        self.native.set_node(index, node)

    def new_id(self) -> int:
        self.last_id += 1
        return self.last_id

    def add_node(self, node: _core.Node) -> int:
        if node.mesh != NONE and node.id == 0:
            node.id = self.new_id()
        index = self.nodes.take(self.native.node_count)
        self.removed.discard(index)
        self._set_node(index, node)
        self.touch()
        return index

    def add_mesh(self, part: _core.Primitive) -> int:
        index = self.meshes.take(self.native.mesh_count)
        self.native.set_mesh(index, _core.Mesh(part))
        self.touch_mesh(index)
        return index

    def add_model(self, model: _core.Scene, root: _core.Node) -> int:
        """Empties `model`, and gives the index of `root`, which it hangs from."""
        has_rigs = model.has_rigs
        lists: list[Slots[Any]] = [self.nodes, self.meshes, self.materials, self.images, self.lights]
        index, still_free = self.native.add_model(model, [slots.free for slots in lists])
        nodes, meshes, _, images, _ = (slots.keep_free(free) for slots, free in zip(lists, still_free, strict=True))
        self.removed -= nodes
        root.id = self.new_id()
        self.native.set_node(index, root)
        self._children = None
        self.last_id = max(self.last_id, self.native.pin_ids())
        self._materials_revision = self.touch()
        self._mesh_revisions.update(dict.fromkeys(meshes, self.revision))
        self._image_revisions.update(dict.fromkeys(images, self.revision))
        if has_rigs:
            self._animations_revision = self.revision
        return index

    def remove_nodes(self, indices: list[int]) -> None:
        for index in indices:
            self.removals[index] = self.removals.get(index, 0) + 1
            self.hidden.pop(index, None)
            self._set_node(index, _core.Node())
        self.removed.update(indices)
        if self.native.erase_rigs(set(indices)):
            self._animations_revision = self.touch()
        # A skin that stays would take hold of the index's next node.
        self.nodes.release(list(self.removed - self.native.joints()))
        self.free_unused()

    def free_unused(self) -> None:
        meshes, lights, materials, images = self.native.clear_unused(list(self.hidden.values()))
        revision = self.touch()
        self._mesh_revisions.update(dict.fromkeys(self.meshes.release(meshes), revision))
        self._image_revisions.update(dict.fromkeys(self.images.release(images), revision))
        self.lights.release(lights)
        self.native.keeps_studio_out &= len(lights) < self.native.light_count
        if self.materials.release(materials):
            self._materials_revision = revision

    def light_at(self, index: int) -> Light:
        if index not in self.lights.at:
            light = self.lights.hold(index, Light())
            light.copy_from(self.native.light(index))
            light._stores.add(self)
        return self.lights.at[index]

    def index_of_light(self, light: Light) -> int:
        """Adds it if it is new here."""
        if light not in self.lights.index:
            self.lights.hold(self.lights.take(self.native.light_count), light)._stores.add(self)
            self.refresh_light(light)
        return self.lights.index[light]

    def refresh_light(self, light: Light) -> None:
        with self.lock:
            if light in self.lights.index:
                self.native.set_light(self.lights.index[light], light)
                self.native.keeps_studio_out = True
                self.touch()

    def material_at(self, index: int) -> Material:
        if index not in self.materials.at:
            material = self.materials.hold(index, Material())
            material.copy_from(self.native.material(index))
            material._stores.add(self)
            for name in TEXTURE_FIELDS:
                reading = getattr(material, "_" + name)
                if reading.image != NONE:
                    material._textures[name] = Texture._of(self._image_at(reading.image), reading)
        return self.materials.at[index]

    def index_of_material(self, material: Material) -> int:
        """Adds it if it is new here."""
        if not isinstance(material, Material):
            raise TypeError(f"expected a tondo.Material, not {type(material).__name__}")
        if material not in self.materials.index:
            self.materials.hold(self.materials.take(self.native.material_count), material)._stores.add(self)
            self.refresh_material(material, may_free_images=False)
        return self.materials.index[material]

    def refresh_material(self, material: Material, *, may_free_images: bool) -> None:
        with self.lock:
            if material not in self.materials.index:
                return
            self.native.set_material(self.materials.index[material], material)
            placed = self.native.material(self.materials.index[material])
            for name in TEXTURE_FIELDS:
                texture = material._textures.get(name)
                setattr(placed, "_" + name, _core.Texture() if texture is None else self._place(texture))
            self._materials_revision = self.touch()
            if may_free_images:
                self.free_unused()

    def _image_at(self, index: int) -> _core.TextureImage:
        return self.images.at.get(index) or self.images.hold(index, self.native.copy_image(index))

    def _place(self, texture: Texture) -> _core.Texture:
        if texture._image not in self.images.index:
            index = self.images.take(self.native.image_count)
            self.native.set_image(index, self.images.hold(index, texture._image))
            self._image_revisions[index] = self.touch()
        reading = _core.Texture(texture._reading)
        reading.image = self.images.index[texture._image]
        return reading
