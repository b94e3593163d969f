#nullable enable
using System;
using System.Diagnostics.CodeAnalysis;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;

namespace Lockframe
{
    /// <summary><c>LfRules</c> in C.</summary>
    [StructLayout(LayoutKind.Sequential)]
    internal struct Callbacks
    {
        internal IntPtr Context;
        internal IntPtr BeforeStep;
        internal IntPtr AfterStep;
    }

    /// <summary>
    /// One call that runs rules. A rule may make such a call itself, so each thread has a chain of these, which it reuses.
    /// </summary>
    [SuppressMessage("Design", "CA1001", Justification = "Its frame and turn are only lent.")]
    internal sealed class RulesRun
    {
        // These keep the functions alive that the library points to.
        private static readonly Rule Before = BeforeStep;
        private static readonly Rule After = AfterStep;

        internal static readonly Callbacks Callbacks = new Callbacks
        {
            BeforeStep = Marshal.GetFunctionPointerForDelegate(Before),
            AfterStep = Marshal.GetFunctionPointerForDelegate(After),
        };

        /// <summary>The innermost run, or the root of the chain, which is none.</summary>
        [ThreadStatic]
        private static RulesRun? current;

        private readonly RulesRun? outer;
        private readonly Frame frame = new Frame(default(Handle));
        private readonly Turn turn = new Turn(default(Handle));
        private RulesRun? inner;
        private IRules? rules;
        private ExceptionDispatchInfo? failure;

        private RulesRun(RulesRun? outer) => this.outer = outer;

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate void Rule(IntPtr context, Handle frame, Handle turn);

        internal static RulesRun Begin(IRules rules)
        {
            _ = rules ?? throw new LockframeException(Status.InvalidArgument, "the rules are null");
            current ??= new RulesRun(null);
            current = current.inner ??= new RulesRun(current);
            current.rules = rules;
            return current;
        }

        internal void End(Status status)
        {
            var thrown = failure;
            (current, rules, failure) = (outer, null, null);
            thrown?.Throw();
            Native.Check(status);
        }

        [MonoPInvokeCallback(typeof(Rule))]
        private static void BeforeStep(IntPtr context, Handle frame, Handle turn) => current?.Run(true, frame, turn);

        [MonoPInvokeCallback(typeof(Rule))]
        private static void AfterStep(IntPtr context, Handle frame, Handle turn) => current?.Run(false, frame, turn);

        private void Run(bool isBeforeStep, Handle lentFrame, Handle lentTurn)
        {
            (frame.Handle, turn.Handle) = (lentFrame, lentTurn);
            // An exception that reached native code would end the process.
            try
            {
                if (isBeforeStep)
                {
                    rules?.BeforeStep(frame, turn);
                }
                else
                {
                    rules?.AfterStep(frame, turn);
                }
            }
            catch (Exception exception)
            {
                failure ??= ExceptionDispatchInfo.Capture(exception);
            }
        }
    }

    /// <summary>Unity's IL2CPP looks for an attribute of this name on each method that native code calls.</summary>
    [AttributeUsage(AttributeTargets.Method)]
    internal sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type type) => _ = type;
    }
}
