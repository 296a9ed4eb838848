#include "bindings.hpp"

namespace tondo::python {
namespace {

/// The exception's type lives as long as the process.
template <class Kind>
nb::handle translate(nb::module_& module, const char* name, nb::handle bases, const char* meaning) {
    PyObject* const type =
        PyErr_NewExceptionWithDoc((std::string("tondo._core.") + name).c_str(), meaning, bases.ptr(), nullptr);
    module.attr(name) = nb::handle(type);
    nb::register_exception_translator(
        [](const std::exception_ptr& thrown, void* python_type) {
            try {
                std::rethrow_exception(thrown);
            } catch (const Kind& error) {
                const std::string_view text = error.what();
                const nb::object message = nb::steal(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "replace"));
                PyErr_SetObject(static_cast<PyObject*>(python_type), message.ptr());
            }
        },
        type);
    return type;
}

}  // namespace

std::size_t index_of_name(const std::string& name, std::string_view names, std::string_view what) {
    std::size_t index = 0;
    for (const auto known : std::views::split(names, '|')) {
        if (std::ranges::equal(known, name)) return index;
        ++index;
    }
    throw UsageError(std::string(what) + ": expected " + std::string(names) + ", not '" + name + "'");
}

std::string name_at(std::size_t index, std::string_view names) {
    for (; index > 0; --index) names.remove_prefix(names.find('|') + 1);
    return std::string(names.substr(0, names.find('|')));
}

}  // namespace tondo::python

NB_MODULE(_core, module) {  // NOLINT(performance-unnecessary-value-param)
    using namespace tondo::python;
    // Objects that a worker's threads hold at exit are no leak.
    nb::set_leak_warnings(false);
    stop_work_at_exit();
    module.attr("version") = TONDO_VERSION;
    const nb::handle error = translate<tondo::Error>(module, "Error", PyExc_Exception, "Bad input or failed output.");
    translate<tondo::UsageError>(
        module, "UsageError", nb::make_tuple(error, nb::handle(PyExc_ValueError)),
        "An argument or option that is unknown, malformed, out of range or at odds with another.");
    bind_options(module);
    bind_materials(module);
    bind_scene(module);
    bind_rendering(module);
    bind_jobs(module);
    bind_pipeline(module);
}
