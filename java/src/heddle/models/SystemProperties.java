package heddle.models;

import java.util.Properties;

/** The table is apart from {@link SystemModel}, so that only a program which asks for a property pays for it. */
final class SystemProperties {
    static final Properties ALL = new Properties();

    static {
        for (String key : new String[] {"file.separator", "path.separator", "line.separator", "java.home",
            "java.io.tmpdir", "java.vendor", "java.version", "java.specification.version", "java.vm.name", "os.arch",
            "os.name", "os.version", "user.dir", "user.home", "user.name"}) {
            ALL.setProperty(key, Vm.hostProperty(key));
        }
        for (String key : new String[] {"file.encoding", "native.encoding", "sun.jnu.encoding"}) {
            ALL.setProperty(key, "UTF-8");
        }
        ALL.setProperty("user.language", "en");
    }

    private SystemProperties() {}
}
