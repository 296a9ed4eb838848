#include "bindings.hpp"
#include "tondo/settings.hpp"

namespace tondo::python {

void bind_options(nb::module_& module) {
    nb::class_<OptionInfo>(module, "OptionInfo", "What an option is called, what it takes and what it does.")
        .def_ro("name", &OptionInfo::name)
        // `pass` is a word of Python's.
        .def_prop_ro("keyword", [](const OptionInfo& self) { return self.name == "pass" ? "passes" : self.name; })
        .def_ro("flag", &OptionInfo::flag)
        .def_ro("group", &OptionInfo::group)
        .def_ro("value_name", &OptionInfo::value_name)
        .def_ro("default", &OptionInfo::default_value)
        .def_ro("help", &OptionInfo::help)
        .def_ro("excludes", &OptionInfo::excludes)
        .def_ro("is_switch", &OptionInfo::is_switch)
        .def("__repr__", [](const OptionInfo& self) { return self.name + '=' + self.value_name + ": " + self.help; });
    module.def("describe_options", &describe_options, "Every option, group by group.");

    nb::class_<Setting>(module, "Setting")
        .def(nb::init<std::string, std::string, std::filesystem::path>(), "name"_a, "value"_a, "folder"_a);

    nb::class_<Options>(module, "Options")
        .def(nb::init())
        .def("configured",
             [](Options options, const std::vector<Setting>& settings) {
                 configure(options, settings);
                 return options;
             })
        .def("spelt",
             [](const Options& self) {
                 std::map<std::string, std::string> values;
                 for (const Setting& setting : settings_of(self)) values[setting.name] = setting.value;
                 return values;
             })
        .def_ro("size", &Options::size)
        .def_prop_ro("world_up", [](const Options& self) { return self.world_up == Axis::z ? "z" : "y"; })
        .def_ro("threads", &Options::threads)
        .def_ro("workers", &Options::workers)
        .def_ro("scheduler", &Options::scheduler)
        .def_ro("timeout", &Options::timeout);
}

}  // namespace tondo::python
