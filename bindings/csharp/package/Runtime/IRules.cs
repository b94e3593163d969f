#nullable enable

namespace Lockframe
{
    /// <summary>
    /// A game's code. It runs again for each tick that is rolled back, so it may read the frame, the turn and constants,
    /// and nothing else. Keep its state in <see cref="Frame.SetData"/>. Both objects last until the rule returns.
    /// </summary>
    /// <remarks>
    /// A rule that throws ends there, and its tick goes on. The first such exception is thrown again when the call has finished.
    /// </remarks>
    public interface IRules
    {
        /// <summary>Runs before each step: the place to apply inputs.</summary>
        void BeforeStep(Frame frame, Turn turn);

        /// <summary>Runs after each step: the place to read its events, and to move characters.</summary>
        void AfterStep(Frame frame, Turn turn);
    }
}
