#nullable enable
using System;
using System.Buffers;

namespace Lockframe
{
    /// <summary>A buffer for a list of unknown length.</summary>
    internal struct PooledList<T> where T : unmanaged
    {
        /// <summary>The length of this thread's last such list. Most are as long again, and are then made only once.</summary>
        [ThreadStatic]
        private static int lastCount;

        private T[] buffer;

        internal nuint Count;

        internal readonly ref T First => ref buffer[0];

        internal readonly nuint Capacity => (nuint)buffer.Length;

        internal static PooledList<T> Rent() => new PooledList<T> { buffer = ArrayPool<T>.Shared.Rent(lastCount + 1) };

        /// <summary>Takes a call's status, and tells whether to call again with more room.</summary>
        internal bool Grows(Status status)
        {
            if (status != Status.BufferTooShort)
            {
                Native.Check(status);
                return false;
            }
            ArrayPool<T>.Shared.Return(buffer);
            buffer = ArrayPool<T>.Shared.Rent(checked((int)Count));
            return true;
        }

        internal readonly T[] Finish()
        {
            lastCount = (int)Count;
            var values = buffer.AsSpan(0, lastCount).ToArray();
            ArrayPool<T>.Shared.Return(buffer);
            return values;
        }
    }
}
