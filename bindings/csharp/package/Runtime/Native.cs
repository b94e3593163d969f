#nullable enable
using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Lockframe
{
    /// <summary>The number of a native object, or 0 for none.</summary>
    [StructLayout(LayoutKind.Sequential)]
    internal struct Handle
    {
        internal ulong Id;
    }

    /// <summary>The C library. Its functions are in the generated part.</summary>
    internal static partial class Native
    {
#if UNITY_IOS && !UNITY_EDITOR
        private const string Library = "__Internal";
#else
        private const string Library = "lockframe";
#endif

        internal static void Check(Status status)
        {
            if (status != Status.Ok)
            {
                throw new LockframeException(status, Marshal.PtrToStringUTF8(lf_last_error()));
            }
        }

        internal static byte Byte(bool value) => value ? (byte)1 : (byte)0;

        /// <summary>The library refuses a null where it needs an object.</summary>
        internal static Handle HandleOf(NativeObject? value) => value?.Handle ?? default;

        internal static byte[]? Utf8(string? text)
        {
            if (text != null && text.Contains('\0'))
            {
                throw new LockframeException(Status.InvalidArgument, "a name must not hold the character U+0000");
            }
            return text == null ? null : Encoding.UTF8.GetBytes(text + '\0');
        }

        /// <summary>Leaves out the closing zero.</summary>
        internal static string Text(byte[] bytes) => Encoding.UTF8.GetString(bytes, 0, bytes.Length - 1);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        private static extern IntPtr lf_last_error();
    }
}
