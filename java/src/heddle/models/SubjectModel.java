package heddle.models;

import java.security.AccessControlContext;

/** All code has one context, so that does not tell on whose behalf the code runs. */
@SuppressWarnings("removal")
@ModelOf("javax.security.auth.Subject")
final class SubjectModel {
    private static volatile boolean hasActed;

    private static native SubjectModel realGetSubject(AccessControlContext context);

    private static AccessControlContext createContext(SubjectModel subject, AccessControlContext context) {
        hasActed = true;
        return context;
    }

    public static SubjectModel getSubject(AccessControlContext context) {
        if (hasActed) {
            Vm.cutAtOperation("the subject on whose behalf code runs");
        }
        return realGetSubject(context);
    }
}
