"""Imports tuned files into Blender, and fails unless it finds the levels that `tune` gave.

    lodbench tune MODELS -o DIR --json >tuned.json
    blender -b --python-exit-code 1 -P scripts/blender_levels.py -- tuned.json
"""
import json
import sys
from collections import Counter
from typing import Any

import bpy  # type: ignore[import]
import numpy  # type: ignore[import]

setattr(numpy, "bool", bool)  # Blender 3.4's importer uses this name, which NumPy 1.24 dropped.


def expected_triangles(result: dict[str, Any]) -> Counter[int]:
    counts: Counter[int] = Counter()
    for chain in result.get("meshes", [result]):
        for number, level in enumerate(chain["levels"]):
            counts[number] += chain.get("nodes", 1) * level["triangles"]
    return counts


def positions(mesh_object: Any, frame: int) -> list[Any]:
    bpy.context.scene.frame_set(frame)
    return [v.co.copy() for v in mesh_object.evaluated_get(bpy.context.evaluated_depsgraph_get()).data.vertices]


def check(result: dict[str, Any]) -> bool:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    try:
        bpy.ops.import_scene.gltf(filepath=result["file"])
    except RuntimeError as error:  # An older Blender lacks some extensions, which the source needs too.
        print("RESULT", result["file"], "cannot be imported:", str(error).strip())
        return False
    found: Counter[int] = Counter()
    skinned = still = 0
    for own in bpy.data.objects:
        if own.type != "MESH" or "switch_distance" not in own:
            continue
        found[int(own.name.rsplit("_LOD", 1)[1][0])] += len(own.data.polygons)
        if bpy.data.actions and any(modifier.type == "ARMATURE" for modifier in own.modifiers):
            skinned += 1
            still += positions(own, 0) == positions(own, 9)
    wanted = expected_triangles(result)
    # Blender drops the full mesh's triangles that repeat another, or have two corners in one vertex.
    same = set(found) == set(wanted) and all(0.99 * wanted[n] <= found[n] <= wanted[n] for n in wanted)
    print("RESULT", result["file"], "the same" if found == wanted else f"has {dict(found)} of {dict(wanted)}",
          f"{skinned - still} of {skinned} skinned levels move" if skinned else "")
    return same and not still


with open(sys.argv[-1], encoding="utf-8") as listing:
    results = json.load(listing)
sys.exit(0 if all([check(result) for result in (results if isinstance(results, list) else [results])]) else 1)
