"""The numbers and choices behind the geometry. Each is a house rule."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Rulings:
    # A figure, above its feet
    eye_mm: float = 34.0
    head_mm: float = 34.0
    shoulder_mm: float = 26.0
    shoulder_out_mm: float = 6.0
    figure_radius_mm: float = 8.0
    figures_block_sight: bool = False

    # Walls
    joint_mm: float = 2.0  # walls this close leave no gap
    nudge_mm: float = 4.0  # a camera's error: feet this far inside a wall are moved out
    arch_mm: float = 48.0  # the height of an open door
    hulls_block_sight: bool = True

    # Shots
    height_counts: bool = True  # towards range
    close_mm: float = 2.0
    facing_deg: float = 15.0  # to either side of the gun
    blast_across_mm: float = 50.8
    blast_height_mm: float = 25.4  # above or below the centre
    blast_line_mm: float = 13.0  # the height of the line on which a wall shields
    walls_shield_blast: bool = True

    # Moves
    figures_block_way: bool = False  # of other figures
    hulls_block_way: bool = True
    water_blocks_way: bool = True
    gap_mm: float = 14.0
    headroom_mm: float = 38.0
    step_mm: float = 12.8
    jump_clear_mm: float = 32.0
    jump_sideways_mm: float = 32.0
