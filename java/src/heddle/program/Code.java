package heddle.program;

/** A method's decoded body. Jumps and handlers name instructions by their index. */
public record Code(Instruction[] instructions, Handler[] handlers, int locals, int slots) {
    /** An exception handler. A null type catches everything. */
    public record Handler(int start, int end, int target, String type) {
        public boolean covers(int pc) {
            return start <= pc && pc < end;
        }
    }
}
