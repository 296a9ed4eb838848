#pragma once

// Small DAE and FBX files.

#include <string>

namespace tondo::test {

/// One polygon of four corners in a node "plate". `more` stands among the libraries.
inline std::string dae_of(const std::string& coordinates, const std::string& asset = "",
                          const std::string& in_node = "", const std::string& more = "") {
    return "<?xml version='1.0'?>\n<COLLADA version='1.4.1'><asset>" + asset + "</asset>" + more +
           "<library_geometries><geometry id='g'><mesh><source id='p'><float_array id='a' count='12'>" + coordinates +
           "</float_array><technique_common><accessor source='#a' count='4' stride='3'><param name='X'/><param "
           "name='Y'/>"
           "<param name='Z'/></accessor></technique_common></source><vertices id='v'><input semantic='POSITION' "
           "source='#p'/></vertices><polylist count='1' material='m'><input semantic='VERTEX' source='#v' offset='0'/>"
           "<vcount>4</vcount><p>0 1 2 3</p></polylist></mesh></geometry></library_geometries>"
           "<library_visual_scenes><visual_scene id='s'><node id='plate'>" +
           in_node +
           "<instance_geometry url='#g'><bind_material><technique_common><instance_material symbol='m' target='#m'/>"
           "</technique_common></bind_material></instance_geometry></node></visual_scene></library_visual_scenes>"
           "<scene><instance_visual_scene url='#s'/></scene></COLLADA>";
}

/// The same as text FBX, with commas between the coordinates. The geometry is object 1, and its model object 2.
inline std::string fbx_of(const std::string& coordinates, const std::string& settings = "",
                          const std::string& objects = "", const std::string& connections = "") {
    return "; FBX 7.4.0 project file\nFBXHeaderExtension:  {\nFBXVersion: 7400\n}\nGlobalSettings:  {\nProperties70:  "
           "{\n" +
           settings + "}\n}\nObjects:  {\nGeometry: 1, \"Geometry::\", \"Mesh\" {\nVertices: *12 {\na: " + coordinates +
           "\n}\nPolygonVertexIndex: *4 {\na: 0,1,2,-4\n}\n}\nModel: 2, \"Model::plate\", \"Mesh\" {\n}\n" + objects +
           "}\nConnections:  {\nC: \"OO\",2,0\nC: \"OO\",1,2\n" + connections + "}\n";
}

}  // namespace tondo::test
