add_executable(falx-info Main.cpp)
target_link_libraries(falx-info PRIVATE falx)
