#nullable enable
using System;

namespace Lockframe
{
    public partial struct FxVec3 : IEquatable<FxVec3>
    {
        /// <summary>A vector from its components.</summary>
        public FxVec3(Fx x, Fx y, Fx z) => (X, Y, Z) = (x, y, z);

        /// <inheritdoc cref="Add"/>
        public static FxVec3 operator +(FxVec3 left, FxVec3 right) => left.Add(right);

        /// <inheritdoc cref="Sub"/>
        public static FxVec3 operator -(FxVec3 left, FxVec3 right) => left.Sub(right);

        /// <summary>The opposite.</summary>
        public static FxVec3 operator -(FxVec3 vector) => default(FxVec3).Sub(vector);

        /// <inheritdoc cref="Scale"/>
        public static FxVec3 operator *(FxVec3 vector, Fx factor) => vector.Scale(factor);

        /// <summary>The quotient of each component.</summary>
        public static FxVec3 operator /(FxVec3 vector, Fx divisor) =>
            new FxVec3(vector.X / divisor, vector.Y / divisor, vector.Z / divisor);

        /// <inheritdoc/>
        public static bool operator ==(FxVec3 left, FxVec3 right) => left.Equals(right);

        /// <inheritdoc/>
        public static bool operator !=(FxVec3 left, FxVec3 right) => !left.Equals(right);

        /// <inheritdoc/>
        public readonly bool Equals(FxVec3 other) => X == other.X && Y == other.Y && Z == other.Z;

        /// <inheritdoc/>
        public override readonly bool Equals(object? obj) => obj is FxVec3 other && Equals(other);

        /// <inheritdoc/>
        public override readonly int GetHashCode() => HashCode.Combine(X, Y, Z);

        /// <inheritdoc/>
        public override readonly string ToString() => $"({X}, {Y}, {Z})";
    }

    public partial struct FxQuat
    {
        /// <summary>A quaternion from its components.</summary>
        public FxQuat(Fx x, Fx y, Fx z, Fx w) => (X, Y, Z, W) = (x, y, z, w);

        /// <inheritdoc cref="Mul"/>
        public static FxQuat operator *(FxQuat second, FxQuat first) => second.Mul(first);

        /// <inheritdoc cref="Rotate"/>
        public static FxVec3 operator *(FxQuat rotation, FxVec3 vector) => rotation.Rotate(vector);

        /// <inheritdoc/>
        public override readonly string ToString() => $"({X}, {Y}, {Z}, {W})";
    }

    public partial struct FxPose
    {
        /// <summary>A pose from its parts.</summary>
        public FxPose(FxVec3 position, FxQuat rotation) => (Position, Rotation) = (position, rotation);
    }
}
