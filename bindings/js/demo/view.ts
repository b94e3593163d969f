// Draws one peer's bodies.

import type { BodyId } from "lockframe";
import * as THREE from "three";

import type { Look } from "./game.js";
import type { Peer } from "./peer.js";

const FLOATS_PER_POSE = 7;
const PLAYER_COLOURS = [0x5aa9ff, 0x5ed68a];
const COLOURS = { wall: 0x39424f, crate: 0xc2c7cf };
const STEPPED_COLOUR = new THREE.Color(0xff8c2e);
/** So many ticks after a body was stepped again, its mark has faded. */
const FADE_TICKS = 45;

interface Shown {
  mesh: THREE.Mesh<THREE.BufferGeometry, THREE.MeshLambertMaterial>;
  colour: THREE.Color;
  /** A ball keeps most of its player's colour. */
  fullMark: number;
}

export class View {
  private readonly renderer: THREE.WebGLRenderer;
  private readonly scene = new THREE.Scene();
  private readonly camera = new THREE.PerspectiveCamera(38, 3 / 2, 1, 100);
  private readonly shown = new Map<BodyId, Shown>();

  constructor(canvas: HTMLCanvasElement, looks: Map<BodyId, Look>) {
    this.renderer = new THREE.WebGLRenderer({ canvas, antialias: true });
    new ResizeObserver(() => {
      this.renderer.setSize(
        canvas.clientWidth * devicePixelRatio,
        (canvas.clientWidth * devicePixelRatio * 2) / 3,
        false,
      );
    }).observe(canvas);
    this.camera.position.set(0, 31, 22);
    this.camera.lookAt(0, 0, 1.8);

    const sun = new THREE.DirectionalLight(0xffffff, 2);
    sun.position.set(-6, 14, 5);
    this.scene.background = new THREE.Color(0x0c0f14);
    this.scene.add(sun, new THREE.AmbientLight(0xffffff, 0.7));
    for (const [body, look] of looks) {
      const isBall = look.kind === "ball";
      const geometry = isBall ? new THREE.IcosahedronGeometry(look.radius, 2) : new THREE.BoxGeometry(...look.size);
      const mesh = new THREE.Mesh(geometry, new THREE.MeshLambertMaterial({ flatShading: true }));
      const colour = new THREE.Color(isBall ? PLAYER_COLOURS[look.player] : COLOURS[look.kind]);
      this.shown.set(body, { mesh, colour, fullMark: isBall ? 0.25 : 1 });
      this.scene.add(mesh);
    }
  }

  /** `fraction` is the part of a tick that has passed since the last. */
  draw({ timeline, steppedAt }: Peer, fraction: number): void {
    const poses = timeline.poses({ fraction });
    const tick = timeline.tick();
    timeline.bodies().forEach((body, index) => {
      const shown = this.shown.get(body);
      if (!shown) return;
      shown.mesh.position.fromArray(poses, FLOATS_PER_POSE * index);
      shown.mesh.quaternion.fromArray(poses, FLOATS_PER_POSE * index + 3);
      const mark = Math.max(0, 1 - ((tick - (steppedAt.get(body) ?? -Infinity)) / FADE_TICKS) ** 2);
      shown.mesh.material.color.lerpColors(shown.colour, STEPPED_COLOUR, mark * shown.fullMark);
    });
    this.renderer.render(this.scene, this.camera);
  }
}
