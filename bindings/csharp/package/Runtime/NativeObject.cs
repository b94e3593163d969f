#nullable enable
using System;

namespace Lockframe
{
    /// <summary>An object in native memory. Dispose of it, since the collector cannot tell how much that is.</summary>
    public abstract class NativeObject : IDisposable
    {
        internal Handle Handle;

        private protected NativeObject()
        {
        }

        /// <summary>Frees what was never disposed of.</summary>
        ~NativeObject()
        {
            // A constructor that could not load the library has left no handle, and must not throw here again.
            if (Handle.Id != 0)
            {
                Free();
            }
        }

        /// <summary>Frees it. Any later use is an error, but for disposing of it again.</summary>
        public void Dispose()
        {
            Free();
            GC.SuppressFinalize(this);
        }

        private protected abstract void Free();
    }
}
