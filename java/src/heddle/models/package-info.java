/**
 * Code that runs inside the interpreter, beside the program, and never on the JVM itself. A class called
 * {@code NameModel} is laid over the JDK's {@code Name}; {@code program.Overlays} has the rules.
 */
package heddle.models;
