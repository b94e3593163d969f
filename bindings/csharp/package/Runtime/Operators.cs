#nullable enable

namespace Lockframe
{
    public readonly partial struct Tick
    {
        /// <summary>So many ticks later.</summary>
        public static Tick operator +(Tick tick, uint ticks) => tick.Value + ticks;

        /// <summary>So many ticks earlier, but not before 0.</summary>
        public static Tick operator -(Tick tick, uint ticks) => tick.Value > ticks ? tick.Value - ticks : 0;

        /// <inheritdoc/>
        public static bool operator <(Tick left, Tick right) => left.Value < right.Value;

        /// <inheritdoc/>
        public static bool operator >(Tick left, Tick right) => left.Value > right.Value;

        /// <inheritdoc/>
        public static bool operator <=(Tick left, Tick right) => left.Value <= right.Value;

        /// <inheritdoc/>
        public static bool operator >=(Tick left, Tick right) => left.Value >= right.Value;
    }

    public readonly partial struct Layers
    {
        /// <summary>The layers of either.</summary>
        public static Layers operator |(Layers left, Layers right) => left.Value | right.Value;

        /// <summary>The layers of both.</summary>
        public static Layers operator &(Layers left, Layers right) => left.Value & right.Value;

        /// <summary>All other layers.</summary>
        public static Layers operator ~(Layers layers) => ~layers.Value;
    }
}
