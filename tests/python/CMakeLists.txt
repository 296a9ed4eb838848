find_package(Python REQUIRED COMPONENTS Interpreter)

file(GLOB files CONFIGURE_DEPENDS test_*.py)
foreach(file IN LISTS files)
  string(REGEX REPLACE ".*/test_(.*)\\.py" "Python.\\1" name ${file})
  add_test(NAME ${name} COMMAND Python::Interpreter -m pytest --quiet ${file})
  set_property(TEST ${name} PROPERTY ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/python
               TONDO_EXECUTABLE=$<TARGET_FILE:tondo_cli> TONDO_PYTHON=${Python_EXECUTABLE})
endforeach()
