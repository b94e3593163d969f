#nullable enable
using System;

namespace Lockframe
{
    /// <summary>What the library has refused. The call has changed nothing.</summary>
    public sealed class LockframeException : Exception
    {
        internal LockframeException(Status status, string message) : base(message) => Status = status;

        /// <summary>The kind of fault.</summary>
        public Status Status { get; }
    }
}
