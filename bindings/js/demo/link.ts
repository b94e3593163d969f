// One direction of a network that delays, reorders and loses packets.

export interface Conditions {
  /** One way, in milliseconds. */
  delay: number;
  /** From 0 to 1. */
  loss: number;
}

/** A packet takes up to this part longer than the delay. */
const JITTER = 0.2;

export class Link {
  private underWay: { due: number; packet: Uint8Array }[] = [];

  send(packet: Uint8Array, now: number, { delay, loss }: Conditions): void {
    if (Math.random() >= loss) this.underWay.push({ due: now + delay * (1 + JITTER * Math.random()), packet });
  }

  receive(now: number): Uint8Array[] {
    const arrived = this.underWay.filter(({ due }) => due <= now);
    this.underWay = this.underWay.filter(({ due }) => due > now);
    return arrived.map(({ packet }) => packet);
  }
}
