package heddle.models;

import java.util.Properties;

/** The table is apart from {@link SystemModel}, so that only a program which asks for a property pays for it. */
final class SystemProperties {
    static final Properties ALL = initial();

    private SystemProperties() {}

    static Properties initial() {
        Properties table = new Properties();
        for (String key : new String[] {"file.separator", "path.separator", "line.separator", "java.home",
            "java.io.tmpdir", "java.vendor", "java.version", "java.specification.version", "java.vm.name", "os.arch",
            "os.name", "os.version", "user.dir", "user.home", "user.name", "java.class.version", "java.library.path",
            "java.runtime.name", "java.runtime.version", "java.specification.name", "java.specification.vendor",
            "java.vendor.url", "java.version.date", "java.vm.info", "java.vm.specification.name",
            "java.vm.specification.vendor", "java.vm.specification.version", "java.vm.vendor", "java.vm.version",
            "sun.arch.data.model", "sun.boot.library.path",
            "sun.cpu.endian"}) {
            table.setProperty(key, Vm.hostProperty(key));
        }
        for (String key : new String[] {"file.encoding", "native.encoding", "sun.jnu.encoding"}) {
            table.setProperty(key, "UTF-8");
        }
        table.setProperty("user.language", "en");
        return table;
    }
}
