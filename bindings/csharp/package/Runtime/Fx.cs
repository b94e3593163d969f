#nullable enable
using System;
using System.Globalization;

namespace Lockframe
{
    public readonly partial struct Fx : IComparable<Fx>
    {
        private const int FractionBits = 16;

        /// <summary>0.</summary>
        public static Fx Zero => default;

        /// <summary>1.</summary>
        public static Fx One => 1;

        /// <summary>The nearest to π.</summary>
        public static Fx Pi => (Fx)Math.PI;

        /// <summary>The greatest number.</summary>
        public static Fx MaxValue => FromBits(long.MaxValue);

        /// <summary>Its value times 65,536, to store or to send.</summary>
        public long Bits => Value;

        /// <summary>The number with these <see cref="Bits"/>.</summary>
        public static Fx FromBits(long bits) => new Fx(bits);

        /// <summary>A whole number, exactly.</summary>
        public static implicit operator Fx(int value) => new Fx((long)value << FractionBits);

        /// <inheritdoc cref="FromDouble"/>
        public static explicit operator Fx(double value) => FromDouble(value);

        /// <inheritdoc cref="ToDouble"/>
        public static explicit operator double(Fx value) => ToDouble(value);

        /// <inheritdoc cref="ToDouble"/>
        public static explicit operator float(Fx value) => (float)ToDouble(value);

        /// <summary>The whole part, as a cast of a float gives it. It saturates.</summary>
        public static explicit operator int(Fx value) => (int)Math.Clamp(value.Value / One.Value, int.MinValue, int.MaxValue);

        /// <inheritdoc cref="Add"/>
        public static Fx operator +(Fx left, Fx right) => Add(left, right);

        /// <inheritdoc cref="Sub"/>
        public static Fx operator -(Fx left, Fx right) => Sub(left, right);

        /// <inheritdoc cref="Neg"/>
        public static Fx operator -(Fx value) => Neg(value);

        /// <inheritdoc cref="Mul"/>
        public static Fx operator *(Fx left, Fx right) => Mul(left, right);

        /// <inheritdoc cref="Div"/>
        public static Fx operator /(Fx left, Fx right) => Div(left, right);

        /// <inheritdoc/>
        public static bool operator <(Fx left, Fx right) => left.Value < right.Value;

        /// <inheritdoc/>
        public static bool operator >(Fx left, Fx right) => left.Value > right.Value;

        /// <inheritdoc/>
        public static bool operator <=(Fx left, Fx right) => left.Value <= right.Value;

        /// <inheritdoc/>
        public static bool operator >=(Fx left, Fx right) => left.Value >= right.Value;

        /// <inheritdoc/>
        public int CompareTo(Fx other) => Value.CompareTo(other.Value);

        /// <summary>Its value with up to five decimals, which tell any two apart.</summary>
        public override string ToString() => ((decimal)Value / One.Value).ToString("0.#####", CultureInfo.InvariantCulture);
    }
}
